// Keeps one release for use with no network.
// scripts/package.mjs puts `RELEASE` and `FILES` before this text.
/* global RELEASE, FILES */

/** How long a hall's network gets before the kept page is shown. */
const PATIENCE_MS = 3000;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const home = worker.registration.scope;
// Caches belong to a whole origin, which may hold other copies of the site.
const family = `warpscope ${home} `;
const cacheName = family + RELEASE;

/**
 * This release's page. Some hosts serve it only by name, and others only as the folder.
 * @returns {Promise<Response>}
 */
async function fetchPage() {
  for (const address of [`${home}index.html`, home]) {
    const response = await fetch(address, { cache: 'no-cache' });
    const text = await response.clone().text();
    // A folder listing, a login form or a later release is not worth keeping with these files.
    const ours = response.ok && FILES.every((name) => text.includes(name));
    // A browser refuses to show a kept response that came by a redirect, and a copy forgets that.
    if (ours) return new Response(response.body, response);
  }
  throw new Error('The page of this release is not on the host.');
}

/** The page goes in last, so a cache that has it is complete. */
async function keepRelease() {
  const page = await fetchPage();
  const cache = await caches.open(cacheName);
  await cache.addAll(FILES);
  await cache.put(home, page);
}

const keptPage = () => caches.match(home, { cacheName, ignoreVary: true });

/** The browser, or another site of this origin, may empty the cache and leave the worker. */
async function restoreRelease() {
  // With no network it cannot be done, and the next visit tries again.
  if (!(await keptPage())) await keepRelease().catch(() => {});
}

async function install() {
  await keepRelease();
  await worker.skipWaiting();
}

async function activate() {
  const stale = (await caches.keys()).filter(
    (name) => name.startsWith(family) && name !== cacheName,
  );
  await Promise.all(stale.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * The page comes from the network when that answers, so a new release shows at once.
 * @param {Request} request
 */
async function page(request) {
  const fresh = fetch(request, { cache: 'no-cache' });
  const late = new Promise((expire) => setTimeout(expire, PATIENCE_MS));
  const first = await Promise.race([fresh.catch(() => {}), late]);
  if (first instanceof Response && first.status < 400) return first;
  return (await keptPage()) ?? fresh;
}

/**
 * The other files have their content's hash in their names, and never change.
 * @param {Request} request
 */
async function part(request) {
  return (await caches.match(request, { cacheName, ignoreVary: true })) ?? fetch(request);
}

/**
 * Keeps the wasm as a page unpacked it, so that later starts need not.
 * @param {{ name: string, program: BufferSource }} unpacked
 */
async function keepUnpacked({ name, program }) {
  // The page may be of a later release than this worker.
  if (!FILES.some((file) => name.endsWith(file))) return;
  const headers = { 'Content-Type': 'application/wasm', 'Warpscope-Unpacked': 'true' };
  await (await caches.open(cacheName)).put(name, new Response(program, { headers }));
}

worker.addEventListener('install', (event) => event.waitUntil(install()));
worker.addEventListener('activate', (event) => event.waitUntil(activate()));
worker.addEventListener('message', (event) => event.waitUntil(keepUnpacked(event.data)));
worker.addEventListener('fetch', (event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (address === home || address === `${home}index.html`) {
    event.respondWith(page(event.request));
    event.waitUntil(restoreRelease());
  } else if (FILES.some((name) => address === home + name)) {
    event.respondWith(part(event.request));
  }
});
