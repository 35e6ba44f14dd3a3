import { cpSync, readFileSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SHIFTED, SHIFTED_VERDICT, downloaded, host, onDisk, scrubber } from './classroom.mjs';
import { button, expect, slide, test } from './fixtures.mjs';
import { DIST, serve } from './server.mjs';

test.use({ serviceWorkers: 'allow' });

const expectVerdict = (scope) => expect(scope.getByRole('status')).toContainText(SHIFTED_VERDICT);
const kept = (page) => page.waitForFunction('navigator.serviceWorker.controller');

test('after one visit the site reloads, and saves itself, with its server stopped', async ({
  page,
  context,
}, info) => {
  const asked = [];
  context.on('request', (request) => asked.push(request.url()));
  const site = await serve();
  await page.goto(`${site.url}#${SHIFTED}`);
  await kept(page);
  await site.stop();
  expect(
    asked.filter((url) => !url.startsWith(site.url) || /warpscope\.html|examples/.test(url)),
  ).toEqual([]);
  await page.reload();
  await expectVerdict(page);
  await page.goto(`${site.url}index.html?from=slides#${SHIFTED}`);
  await button(page, 'Export').click();
  await (
    await downloaded(page, button(page, 'Save as one HTML file'))
  ).saveAs(info.outputPath('saved.html'));
  await page.goto(pathToFileURL(info.outputPath('saved.html')).href);
  await expectVerdict(page);
});

test('a later start reads the wasm that the first one unpacked', async ({ page, site }) => {
  await page.goto(`${site}#${SHIFTED}`);
  await kept(page);
  const wasm = readdirSync(DIST).find((name) => name.endsWith('.wasm.xz'));
  const keptType = async (name) => (await caches.match(name)).headers.get('content-type');
  await expect.poll(() => page.evaluate(keptType, wasm)).toBe('application/wasm');
  await page.reload();
  await expectVerdict(page);
});

test("a new release replaces the old one's cache, and no one else's", async ({ page }, info) => {
  const folder = info.outputPath('site');
  cpSync(DIST, folder, { recursive: true });
  const site = await serve(folder);
  await page.goto(`${site.url}#${SHIFTED}`);
  await kept(page);
  const [old] = await page.evaluate('caches.keys()');
  await page.evaluate("caches.open('another site').then(() => {})");

  const wasm = readdirSync(folder).find((name) => name.endsWith('.wasm.xz'));
  renameSync(join(folder, wasm), join(folder, 'warpscope-app-next.wasm.xz'));
  for (const name of ['index.html', 'service-worker.js']) {
    const next = readFileSync(join(folder, name), 'utf8')
      .replaceAll(wasm, 'warpscope-app-next.wasm.xz')
      .replace(/^const RELEASE = '\w+'/, "const RELEASE = 'next'");
    writeFileSync(join(folder, name), next);
  }
  await page.reload();
  expect(await page.content()).toContain('warpscope-app-next.wasm');
  await expect
    .poll(() => page.evaluate('caches.keys()'), { timeout: 30_000 })
    .toEqual(['another site', expect.not.stringContaining(old)]);
  await site.stop();
  await page.reload();
  await expectVerdict(page);
  expect(await page.content()).toContain('warpscope-app-next.wasm');
});

/** A host of the site at `site`, which answers for itself at one path. */
async function unusualHost(site, path, answer) {
  const server = createServer(async (request, response) => {
    if (request.url === path) return answer(response);
    const usual = await fetch(site + request.url.slice(1));
    response.writeHead(usual.status, { 'content-type': usual.headers.get('content-type') });
    response.end(Buffer.from(await usual.arrayBuffer()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    stop: () => new Promise((closed) => server.close(closed).closeAllConnections()),
  };
}

const HOSTS = {
  'has no folder index': ['/', (response) => response.writeHead(403).end()],
  'lists its folders': ['/', (response) => response.end('<a href="index.html">index.html</a>')],
  'redirects index.html to the folder': [
    '/index.html',
    (response) => response.writeHead(308, { location: '/' }).end(),
  ],
};

for (const [habit, [path, answer]] of Object.entries(HOSTS)) {
  test(`the site is kept from a host that ${habit}`, async ({ page, site }) => {
    const unusual = await unusualHost(site, path, answer);
    await page.goto(`${unusual.url}index.html#${SHIFTED}`);
    await kept(page);
    await unusual.stop();
    await page.reload();
    await expectVerdict(page);
  });
}

test('a visit keeps the site again after its cache was emptied', async ({ page }) => {
  const site = await serve();
  await page.goto(`${site.url}#${SHIFTED}`);
  await kept(page);
  await page.evaluate('caches.keys().then(([name]) => caches.delete(name))');
  const hasPage = () => page.evaluate((home) => caches.match(home).then(Boolean), site.url);
  expect(await hasPage()).toBe(false);
  await page.reload();
  await expect.poll(hasPage).toBe(true);
  await site.stop();
  await page.reload();
  await expectVerdict(page);
});

test('the single file is the whole product, from disk', async ({ page }) => {
  const asked = [];
  page.on(
    'request',
    (request) => /^(https?|file):/.test(request.url()) && asked.push(request.url().split('#')[0]),
  );
  page.on('pageerror', (error) => asked.push(error.message));
  await page.goto(`${onDisk('warpscope.html')}#${SHIFTED}`);
  await expectVerdict(page);
  for (const link of await page
    .getByRole('navigation', { name: 'Views' })
    .getByRole('link')
    .all()) {
    await link.click();
    await expect(page).toHaveTitle(`Warpscope: ${await link.textContent()}`);
  }
  expect(asked).toEqual([onDisk('warpscope.html')]);
});

test('the single file works in a sandbox, which refuses full screen and more', async ({
  browser,
  site,
}) => {
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  await host(
    page,
    site,
    `<iframe sandbox="allow-scripts" width="1200" height="680" src="warpscope.html#${SHIFTED}&step=1"></iframe>`,
  );
  const frame = page.frameLocator('iframe');
  await expectVerdict(frame);
  await button(frame, 'Share').click();
  await expectVerdict(frame.frameLocator('iframe'));
  for (const name of ['Copy', 'Close', 'Present', 'Next step']) await button(frame, name).click();
  await expect(scrubber(frame)).toHaveValue('2');
  await button(frame, 'Leave Present').click();
  await slide(frame.getByRole('slider', { name: 'Offset' }), 0);
  await expect(frame.getByRole('status')).toContainText('2 transactions');
  expect(faults).toEqual([]);
  await page.close();
});

for (const file of ['index.html', 'warpscope.html']) {
  test(`${file} explains itself without JavaScript or wasm`, async ({ browser, site }) => {
    const cases = [
      [false, ''],
      [true, "script-src 'self' 'unsafe-inline'"],
      [true, "script-src 'none'"],
    ];
    for (const [javaScriptEnabled, policy] of cases) {
      const page = await browser.newPage({ javaScriptEnabled });
      await page.route(site + file, (route) =>
        route.fulfill({
          path: join(DIST, file),
          headers: { 'content-type': 'text/html', 'content-security-policy': policy },
        }),
      );
      await page.goto(site + file);
      await expect(page.getByRole('alert')).toContainText('needs JavaScript and WebAssembly');
      await page.close();
    }
  });
}
