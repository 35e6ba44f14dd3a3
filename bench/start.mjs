// Times the first picture against an empty Yew page, on a first visit and on a later one.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '../tests/browser/server.mjs';
import { chromium, launchOptions } from '../tests/playwright.config.mjs';
import { median, row, table } from './common.mjs';
import { PICTURE, SINGLE_FILE, VIEWPORT, open } from './visit.mjs';

/** @typedef {{ name: string, address: string, ready: string }} Subject */

const ROUNDS = 15;

/**
 * Each subject's median, and its ratio to the first one's.
 * @param {Subject[]} subjects
 * @param {() => Promise<import('../tests/playwright.config.mjs').Page>} newPage
 */
async function timeAll(subjects, newPage) {
  /** @type {number[][]} */
  const times = subjects.map(() => []);
  // In turn, so that a busy spell on the machine falls on all alike.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, { address, ready }] of subjects.entries()) {
      const page = await newPage();
      times[at].push(await open(page, address, ready));
      await page.close();
    }
  }
  const medians = times.map(median);
  return medians.map((time) => `${time.toFixed(0)} ms (${(time / medians[0]).toFixed(1)}×)`);
}

export async function start() {
  const [site, empty] = [await serve(), await serve('target/empty')];
  const places = { Site: site.url, 'Single file': SINGLE_FILE };
  const subjects = [
    { name: 'An empty Yew page', address: empty.url, ready: 'main' },
    ...Object.entries(places).flatMap(([place, address]) => [
      { name: `${place}, front door: the poster`, address, ready: '.poster' },
      { name: `${place}, front door: live`, address, ready: PICTURE },
      { name: `${place}, Explore`, address: `${address}#stride=3`, ready: PICTURE },
    ]),
  ];

  const browser = await chromium.launch(launchOptions);
  const first = await timeAll(subjects, () =>
    browser.newPage({ viewport: VIEWPORT, serviceWorkers: 'block' }),
  );
  await browser.close();

  const folder = mkdtempSync(join(tmpdir(), 'warpscope-'));
  const profile = await chromium.launchPersistentContext(folder, {
    ...launchOptions,
    viewport: VIEWPORT,
  });
  const later = await timeAll(subjects, () => profile.newPage());
  await Promise.all([profile.close(), site.stop(), empty.stop()]);
  rmSync(folder, { recursive: true });

  table('First picture', 'Page', 'First visit', 'Later visit');
  for (const [at, { name }] of subjects.entries()) row(name, first[at], later[at]);
}
