// What the packaging does to the wasm so that a first visit stays small. docs/speed.md has what each step saves.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { sortOperands } from '../www/scripts/operands.js';

// A checksum would cost time at each start, and the browser validates the module anyway.
const XZ = `
import lzma, sys
filters = [dict(id=lzma.FILTER_LZMA2, preset=9 | lzma.PRESET_EXTREME, dict_size=1 << 22, lc=4, pb=0)]
sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_NONE, filters=filters))`;

/**
 * Numbers the functions that the wasm imports from its glue. Their names end in hashes, which do
 * not compress. Each keeps its length, so nothing else in the module changes.
 * @param {string} wasm The module's path.
 * @param {string} glue The script's path.
 */
export function numberImports(wasm, glue) {
  /** @type {Map<string, string>} */
  const numbered = new Map();
  const number = (/** @type {string} */ name) => {
    if (!numbered.has(name)) numbered.set(name, String(numbered.size).padStart(name.length, '_'));
    return numbered.get(name) ?? name;
  };
  for (const path of [wasm, glue]) {
    const bytes = readFileSync(path, 'latin1');
    writeFileSync(path, bytes.replace(/__wbg_\w+_[0-9a-f]{16}/g, number), 'latin1');
  }
}

/**
 * Many hosts only gzip, and xz is a quarter smaller. The page's `fetchPart` undoes this.
 * @param {Uint8Array} wasm
 * @returns {Promise<Buffer>}
 */
export async function pack(wasm) {
  const input = Buffer.from(await sortOperands(wasm).arrayBuffer());
  return execFileSync('python3', ['-c', XZ], { input, maxBuffer: input.length });
}
