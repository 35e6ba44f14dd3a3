// Folds the site into one HTML file. The build imports this module, and the page holds it inline for Export.

/**
 * @param {Blob} blob
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
async function gzip(blob) {
  return new Uint8Array(
    await new Response(blob.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer(),
  );
}

/**
 * @param {string} page The site's index.html, or a file that is already folded.
 * @param {(name: string) => Promise<Blob>} read Gets another of the site's files.
 * @param {string} link What the file opens at, as the page writes links: with no quotes or brackets.
 * @returns {Promise<string>}
 */
export async function fold(page, read, link) {
  const marked = page.replace(
    /<html[^>]*>/,
    () => `<html lang="en" data-link="${link.replaceAll('&', '&amp;')}">`,
  );
  const loader = /\/\*site\*\/.*?import\('([^']+)'\).*?fetchPart\('([^']+)'.*?\/\*end\*\//s.exec(
    marked,
  );
  if (!loader) return marked;
  const glue = await (await read(loader[1])).text();
  const wasm = btoa(
    Array.from(await gzip(await read(loader[2])), (byte) => String.fromCharCode(byte)).join(''),
  );
  // An inline module may hold `export` and `import.meta`, so the glue goes in as it is.
  const init = /([\w$]+) as default\b/.exec(glue)?.[1];
  const script = `${glue.replace(/<(\/script|!--)/gi, '\\x3c$1')}
warpscope.start(async () => {
  const text = atob('${wasm}'), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const unpacked = new Response(bytes).body.pipeThrough(new DecompressionStream('gzip'));
  const headers = { 'Content-Type': 'application/wasm' };
  return ${init}({ module_or_path: new Response(unpacked, { headers }) });
});`;
  return marked.replace(/<link\s[^>]*preload[^>]*>/g, '').replace(loader[0], () => script);
}

if (globalThis.warpscope) Object.assign(warpscope, { fold, gzip });
