// Times a verdict and its fixes, from a cold start, through the command line and both pages.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { serve } from '../tests/browser/server.mjs';
import { chromium, launchOptions } from '../tests/playwright.config.mjs';
import { repeat, row, table } from './common.mjs';
import { SINGLE_FILE } from './visit.mjs';

/** A kernel of the gallery that has a fix, and its `n`. @type {[string, number][]} */
const LAUNCHES = [
  ['transpose-naive', 1024],
  ['transpose-naive', 32768],
  ['matmul-rows', 256],
  ['matmul-rows', 4096],
  ['transpose-tiled', 8192],
  ['histogram-global', 2 ** 28],
];

/** @type {(millis: number) => string} */
const seconds = (millis) => `${(millis / 1000).toFixed(2)} s`;

export async function verdicts() {
  const site = await serve();
  const browser = await chromium.launch(launchOptions);

  /** From a change of the link in an open page. @param {string} address @param {string} link */
  async function inPage(address, link) {
    const page = await browser.newPage({ serviceWorkers: 'block' });
    await page.goto(address);
    await page.getByRole('status').first().waitFor();
    const times = await page.evaluate(async (link) => {
      const start = performance.now();
      const patience = 8000;
      location.hash = link;
      /** @param {string} selector @param {RegExp} text */
      const until = async (selector, text) => {
        while (![...document.querySelectorAll(selector)].some((it) => text.test(it.textContent))) {
          if (performance.now() - start > patience) return Infinity;
          await new Promise(requestAnimationFrame);
        }
        return performance.now() - start;
      };
      return [await until('.findings h2', /About \d/), await until('.fix', /faster/)];
    }, link);
    await page.close();
    return times.map(seconds).join('; ');
  }

  const pages = ['Site: verdict; fixes', 'Single file: verdict; fixes'];
  table('A verdict and its fixes', 'Kernel', 'n', '`explain --json`, with fixes', ...pages);
  for (const [name, n] of LAUNCHES) {
    const file = `crates/scenario/gallery/${name}.cu`;
    const command = await repeat(3, async () => {
      const start = performance.now();
      execFileSync('target/release/warpscope', ['explain', file, '--json', '--arg', `n=${n}`]);
      return performance.now() - start;
    });
    const link = `view=kernel&source=${encodeURIComponent(readFileSync(file, 'utf8'))}&arg.n=${n}`;
    row(
      name,
      n.toLocaleString('en'),
      seconds(command),
      await inPage(site.url, link),
      await inPage(SINGLE_FILE, link),
    );
  }
  await Promise.all([browser.close(), site.stop()]);
}
