// Runs before anything else: it holds the parent's messages until the wasm wants them, and says so if that cannot start.
{
  const root = document.documentElement;
  const { port1, port2 } = new MessageChannel();
  addEventListener('message', ({ source, data }) => source === parent && port1.postMessage(data));
  root.classList.add('starting');

  /** @type {Boot} */
  const boot = {
    inbox: () => port2,

    async fetchPart(name) {
      const response = await fetch(name);
      if (!response.ok || !response.body)
        throw new Error('The site has changed since this page was opened. Reload it.');
      if (!name.endsWith('.xz')) return response;
      const sorted = new Response(new window['xz-decompress'].XzReadableStream(response.body));
      const program = warpscope.restoreOperands(await sorted.arrayBuffer());
      return new Response(program, { headers: { 'Content-Type': 'application/wasm' } });
    },

    async start(load) {
      warpscope.page = `<!doctype html>${root.outerHTML}`;
      try {
        await load();
      } catch (error) {
        document.querySelector('.unable small')?.append(String(error));
      }
      root.classList.remove('starting');
      try {
        // Only a packaged site names a worker.
        if (root.dataset.worker) await navigator.serviceWorker.register(root.dataset.worker);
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
