// Runs before anything else: it holds the parent's messages until the wasm wants them, and says so if that cannot start.
{
  const root = document.documentElement;
  const { port1, port2 } = new MessageChannel();
  addEventListener('message', ({ source, data }) => source === parent && port1.postMessage(data));
  root.classList.add('starting');

  /** @type {Unpacked | undefined} */
  let unpacked;

  /** @type {Boot} */
  const boot = {
    inbox: () => port2,

    showPoster() {
      const poster = document.querySelector('template');
      if (poster && !location.hash && !root.dataset.link)
        document.getElementById('app')?.prepend(poster.content.cloneNode(true));
    },

    async fetchPart(name) {
      const response = await fetch(name);
      if (!response.ok || !response.body)
        throw new Error('The site has changed since this page was opened. Reload it.');
      if (!name.endsWith('.xz') || response.headers.has('Warpscope-Unpacked')) return response;
      const sorted = new Response(new window['xz-decompress'].XzReadableStream(response.body));
      const program = warpscope.restoreOperands(await sorted.arrayBuffer());
      unpacked = { name, program };
      return new Response(program, { headers: { 'Content-Type': 'application/wasm' } });
    },

    async start(load) {
      const untouched = /** @type {HTMLElement} */ (root.cloneNode(true));
      untouched.querySelector('.poster')?.remove();
      warpscope.page = () => `<!doctype html>${untouched.outerHTML}`;
      try {
        await load();
      } catch (error) {
        document.querySelector('.unable small')?.append(String(error));
      }
      root.classList.remove('starting');
      try {
        // Only a packaged site names a worker.
        if (!root.dataset.worker) return;
        await navigator.serviceWorker.register(root.dataset.worker);
        const { active } = await navigator.serviceWorker.ready;
        if (unpacked) active?.postMessage(unpacked, [unpacked.program.buffer]);
      } catch {
        // A sandbox or plain HTTP has none, and the page works without.
      }
    },

    async fillScreen(on) {
      try {
        await (on ? root.requestFullscreen() : document.exitFullscreen());
      } catch {
        // Present then fills the window.
      }
    },
  };
  Object.assign(window, { warpscope: boot });
}
