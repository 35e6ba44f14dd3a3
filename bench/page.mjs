// Times the built site and the single file in headless Chromium.
import { serve } from '../tests/browser/server.mjs';
import { chromium, launchOptions } from '../tests/playwright.config.mjs';
import { median, repeat, row, source, table } from './common.mjs';
import { PICTURE, SINGLE_FILE, VIEWPORT, open } from './visit.mjs';

/** @typedef {import('../tests/playwright.config.mjs').Page} Page */

const SECONDS = 2;
const kernel = (/** @type {string} */ text) => `view=kernel&source=${encodeURIComponent(text)}`;

/** What is dragged, the link it is dragged in, the slider, and the values it goes between. @type {[string, string, string, number, number][]} */
const DRAGS = [
  ['Stride, front door', '', 'Stride', 1, 8],
  ['Stride', 'stride=1', 'Stride', 0, 8],
  ['Stride, 32 chunks', 'stride=33', 'Stride', 33, 64],
  ['Offset, 32 chunks and heat map', 'stride=40&lines=heat', 'Offset', 0, 32],
  ['Offset, float3 on 1.3 by GPU', 'gpu=1.3&type=float3&stride=11&lines=gpu', 'Offset', 0, 32],
  ['A name in a 2D index', 'index=threadIdx.x*n+threadIdx.y&block=32,8&grid=64,64', 'n', 32, 128],
  ['A name in a shared tile', 'space=shared&index=tid*n', 'n', 16, 64],
  ['Stride, caches of a launch', 'stride=1&stage=caches', 'Stride', 1, 32],
  ['Stride, Compare', 'view=compare&stride=1', 'Stride', 1, 64],
  ['Stride, Profiler', 'view=counters', 'Stride', 1, 32],
  ["A block's progress, transpose", 'view=kernel', 'Progress of the block', 0, 15],
  ['Step, 32 chunks', 'stride=32', 'Step', 1, 66],
];
const PLAYS = [
  ['Playing, 1.3', 'gpu=1.3&offset=1'],
  ['Playing, 32 chunks', 'stride=32'],
];

/**
 * Frames a second, while a slider is moved on every frame if one is named.
 * @param {Page} page @param {[string, number, number] | null} drag
 */
const frames = (page, drag) =>
  page.evaluate(async ([drag, seconds]) => {
    const start = await new Promise(requestAnimationFrame);
    let [count, now] = [0, start];
    for (; now - start < seconds * 1000; count++) {
      const slider = drag && document.querySelector(`input[type=range][aria-label="${drag[0]}"]`);
      if (drag && slider instanceof HTMLInputElement) {
        slider.value = String(drag[1] + (count % (drag[2] - drag[1] + 1)));
        slider.dispatchEvent(new InputEvent('input', { bubbles: true }));
      } else if (drag) throw new Error(`no slider called ${drag[0]}`);
      now = await new Promise(requestAnimationFrame);
    }
    return (count * 1000) / (now - start);
  }, /** @type {const} */ ([drag, SECONDS]));

/** A kernel of 200 lines. */
function longKernel() {
  const lines = Array.from(
    { length: 98 },
    (_, k) =>
      `  int i${k} = (row + ${k}) * n + col;\n  if (row + ${k} < n) sum += in[i${k}] * ${k}.5f;`,
  );
  return `__global__ void tall(const float *in, float *out, int n) {\n  int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y; float sum = 0;\n${lines.join('\n')}\n  out[(row + 0) * n + col] = sum;\n}`;
}

/** @param {number} peer Requests a second that the tracer manages. @param {string[]} parts Which tables to make; all if none. */
export async function pages(peer, parts) {
  const wanted = (/** @type {string} */ part) => parts.length === 0 || parts.includes(part);
  const site = await serve();
  const browser = await chromium.launch(launchOptions);
  const places = { Site: site.url, 'Single file': SINGLE_FILE };

  /**
   * Opens a link in a fresh profile, waits for something to be in the page, and measures.
   * @template T @param {string} address @param {string} ready @param {(page: Page) => Promise<T>} measure
   */
  async function visit(address, ready, measure) {
    const context = await browser.newContext({
      viewport: VIEWPORT,
      serviceWorkers: 'block',
    });
    const page = await context.newPage();
    await open(page, address, ready);
    return measure(page).finally(() => context.close());
  }

  if (wanted('launch')) {
    table(
      'The copy of 16 M threads in the browser, from typing its grid to exact totals',
      'Page',
      'Million requests a second',
      'Against the tracer',
    );
    for (const [name, address] of Object.entries(places)) {
      const run = () =>
        visit(`${address}#${kernel(source('copy'))}&grid=1&readout=counters`, PICTURE, (page) =>
          page.evaluate(async () => {
            const start = performance.now();
            location.hash = location.hash.replace('grid=1', 'grid=65536');
            while (
              !/(?<!≈ )524,288 requests/.test(document.querySelector('.readout')?.textContent ?? '')
            )
              await new Promise(requestAnimationFrame);
            return performance.now() - start;
          }),
        );
      const rate = 2 ** 20 / ((await repeat(5, run)) / 1000);
      row(name, (rate / 1e6).toFixed(1), `${(rate / peer).toFixed(0)}×`);
    }
  }

  if (wanted('typing')) {
    table('A keystroke in a kernel of 200 lines', 'Page', 'Until the new picture is painted');
    for (const [name, address] of Object.entries(places)) {
      const times = await visit(
        `${address}#${kernel(longKernel())}&grid=64,64&block=256&arg.n=16384`,
        PICTURE,
        async (page) => {
          await page.getByRole('textbox', { name: 'CUDA source' }).focus();
          return page.evaluate(async () => {
            const editor = /** @type {HTMLTextAreaElement} */ (document.activeElement);
            const picture = () => document.querySelector('[aria-label^="Picture."]')?.ariaLabel;
            const times = [];
            for (let digit = 1; digit <= 9; digit++) {
              await new Promise((later) => setTimeout(later, 250));
              const [at, before, start] = [
                editor.value.lastIndexOf('(row + ') + 7,
                picture(),
                performance.now(),
              ];
              editor.setSelectionRange(at, at + 1);
              document.execCommand('insertText', false, String(digit));
              do await new Promise(requestAnimationFrame);
              while (picture() === before);
              await new Promise((painted) => setTimeout(painted));
              times.push(performance.now() - start);
            }
            return times;
          });
        },
      );
      row(name, `${median(times).toFixed(0)} ms (${(median(times) * 0.06).toFixed(1)} frames)`);
    }
  }

  if (wanted('frames')) {
    table(
      'Frames, as a share of those that the idle page gets',
      'Gesture',
      'Site',
      'Site, CPU slowed 4×',
      'Single file',
    );
    const gestures = [
      ...DRAGS.map(([name, link, ...drag]) => ({ name, link, drag })),
      ...PLAYS.map(([name, link]) => ({ name, link, drag: null })),
    ];
    for (const { name, link, drag } of gestures) {
      const share = (/** @type {string} */ address, /** @type {number} */ rate) =>
        visit(`${address}#${link}`, PICTURE, async (page) => {
          await (
            await page.context().newCDPSession(page)
          ).send('Emulation.setCPUThrottlingRate', { rate });
          const idle = await frames(page, null);
          if (!drag) await page.getByRole('button', { name: 'Play', exact: true }).click();
          return `${((100 * (await repeat(3, () => frames(page, drag)))) / idle).toFixed(0)}%`;
        });
      row(
        name,
        await share(places.Site, 1),
        await share(places.Site, 4),
        await share(places['Single file'], 1),
      );
    }
  }
  await Promise.all([browser.close(), site.stop()]);
}
