// Random actions with the real mouse and keyboard. After each one, two rules must hold:
// what the user typed is kept, and a fresh load of the link shows what the page shows.
import { expect, field, link, paste, test, type } from './fixtures.mjs';

// WARPSCOPE_ACTIONS=2000 runs more than the quick slice, and WARPSCOPE_SEED starts elsewhere.
const ACTIONS = Number(process.env.WARPSCOPE_ACTIONS ?? 120);
const SEED = Number(process.env.WARPSCOPE_SEED ?? 1);

// The actions may edit these texts, but never their first lines.
const KERNEL_MARK = '// typed by the user';
const KERNEL = `${KERNEL_MARK}
__global__ void mine(float *a, float *b, int n) {
  a[threadIdx.x * n] = b[threadIdx.x];
}
int main() { float *a, *b; mine<<<2, 64>>>(a, b, 3); }
`;
const INDEX = 'tid * 11 + mine';
const LESSON_MARK = 'Written by the user';
const LESSON = `# ${LESSON_MARK}
## One
controls: stride
ask: Sectors?
answer: {sectors}
guesses: 1, 8
## Two
set: index=tid * 2`;

const TEXTS = [
  '',
  '0',
  '7',
  '-3',
  '64',
  '16,16',
  '2 ms',
  'tid * n',
  'tid / 0',
  '(',
  'gld',
  'h100',
  '<img src=x onerror=alert(1)>',
];
const KEYS = [
  'ArrowLeft',
  'ArrowRight',
  'ArrowUp',
  'Escape',
  '1',
  '2',
  '5',
  '7',
  '[',
  ']',
  '.',
  'h',
];
// These hand over a file or the screen, or keep the page moving. They have tests of their own.
const AVOIDED = /^(CSV|SVG|PNG|Save|Print|Copy|Present|Play|Run |Download)/;

function generator(seed) {
  let state = seed * 2654435761;
  const below = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  return { below, pick: (choices) => choices[below(choices.length)] };
}

/** One of the controls on show, scrolled into view, with a point inside it. */
async function target(page, selector, { below }) {
  const chosen = await page.evaluateHandle(
    ([selector, avoided, number]) => {
      const scope = document.querySelector('dialog[open]') ?? document;
      const usable = [...scope.querySelectorAll(selector)].filter(
        (element) =>
          element.checkVisibility() &&
          !(element.matches('button') && new RegExp(avoided).test(element.textContent)),
      );
      return usable[number % usable.length];
    },
    [selector, AVOIDED.source, below(1 << 20)],
  );
  const element = chosen.asElement();
  await element?.evaluate((found) => found.scrollIntoView({ block: 'nearest' }));
  const box = await element?.boundingBox();
  const inside = (start, length) => start + (length * (10 + below(80))) / 100;
  return box && { element, point: [inside(box.x, box.width), inside(box.y, box.height)] };
}

const clicks = (selector) => async (page, random) => {
  const found = await target(page, selector, random);
  if (found) await page.mouse.click(...found.point);
};

const ACTS = {
  button: clicks('button:not(.canvas *)'),
  toggle: clicks('button[aria-pressed], button[aria-expanded]'),
  view: clicks('nav a'),
  link: clicks('main a'),
  figure: clicks('.canvas'),
  slider: clicks('input[type=range]'),
  async menu(page, random) {
    const found = await target(page, 'select', random);
    const count = await found?.element.evaluate((select) => select.length);
    if (count) await found.element.selectOption({ index: random.below(count) });
  },
  async number(page, random) {
    const found = await target(page, 'input[type=text]', random);
    if (!found) return;
    await page.mouse.click(...found.point, { clickCount: 3 });
    await page.keyboard.insertText(random.pick(TEXTS));
    await page.keyboard.press('Tab');
  },
  async code(page, random) {
    const found = await target(page, 'textarea:not([readonly])', random);
    if (!found) return;
    await page.mouse.click(...found.point);
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.insertText(random.pick([' + 1', ' ', ' * k', ' (', ' // <img src=x>']));
  },
  async key(page, random) {
    const typing = await page.evaluate(() => document.activeElement.matches('textarea'));
    if (!typing) await page.keyboard.press(random.pick(KEYS));
  },
  desk: (page, random) =>
    page.evaluate(
      (mode) => location.assign(`#view=lessons&mode=${mode}`),
      random.pick(['write', 'mark']),
    ),
  draft: clicks('.own-lessons button, .manuscript button'),
  back: (page) =>
    page.evaluate(() => navigation.canGoBack && navigation.back().finished.then(() => {})),
  reload: (page) => page.reload(),
};

/** Runs in the page: every result on show, once nothing is being waited for. */
function results() {
  // While a lesson's text cannot be read, its editor dims the last page that could.
  const isLive = (element) => !element.closest('[inert]');
  const texts = (selector) =>
    [...document.querySelectorAll(selector)].filter(isLive).map((element) => element.textContent);
  if (!document.querySelector('main')) return 'opening';
  // A long launch shows estimates that depend on how far it has come.
  if (
    document.querySelector('progress[aria-label="Launch progress"]') ||
    /≈/.test(texts('main .verdict').join())
  )
    return 'running';
  const figures = [...document.querySelectorAll('main [role=img]')].filter(
    (figure) => !figure.closest('.fold, .race, [inert]'),
  );
  return {
    verdicts: texts('main .verdict :is(h2, p)'),
    costs: texts('main .generation .cost, main .figure .value'),
    figures: figures.map((figure) => figure.ariaLabel),
    code: [...document.querySelectorAll('main textarea')].filter(isLive).map((area) => area.value),
  };
}

test('whatever is done, typed text is kept and the link shows the same', async ({
  page,
  open,
  browser,
  site,
}) => {
  test.setTimeout(90_000 + ACTIONS * 3000);
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...parts) => {
      const made = await instantiate(...parts);
      window.wasmMemory = made.instance.exports.memory;
      return made;
    };
  });
  await open('view=lessons&mode=write');
  await paste(field(page, 'Lesson text'), LESSON);
  await open('index=tid');
  await type(field(page, 'Index'), INDEX);
  await link(page, 'Kernel').click();
  await paste(field(page, 'CUDA source'), KERNEL);

  const witness = await browser.newPage({
    viewport: page.viewportSize(),
    reducedMotion: 'reduce',
    serviceWorkers: 'block',
  });
  const random = generator(SEED);
  let loads = 0;
  let compared = 0;
  let loaded;
  for (let done = 1; done <= ACTIONS; done++) {
    const act = random.pick(Object.keys(ACTS));
    await ACTS[act](page, random);
    const place = () => `action ${done} (${act}), at ${page.url()}`;

    await expect(async () => {
      if (page.url() !== loaded) {
        loaded = page.url();
        await witness.goto(`${site}?load=${++loads}${new URL(loaded).hash}`);
      }
      const [shown, fresh] = await Promise.all([page, witness].map((tab) => tab.evaluate(results)));
      expect(shown, place()).not.toBe('opening');
      if (shown === 'running') return;
      expect(shown, place()).toEqual(fresh);
      compared++;
    }).toPass({ timeout: 20_000, intervals: [50, 100, 200] });

    const kept = () => page.evaluate(() => localStorage.getItem('warpscope.drafts'));
    await expect.poll(kept, place()).toContain(KERNEL_MARK);
    await expect.poll(kept, place()).toContain(INDEX);
    await expect.poll(kept, place()).toContain(LESSON_MARK);
    await expect(page.getByRole('heading', { name: 'Warpscope has crashed' }), place()).toHaveCount(
      0,
    );
    await expect(page.locator('img[src=x]'), place()).toHaveCount(0);
    // A launch that fills the largest L2 takes about 16 MB.
    expect(await page.evaluate(() => window.wasmMemory.buffer.byteLength), place()).toBeLessThan(
      96 << 20,
    );
  }
  expect(compared).toBeGreaterThan(ACTIONS * 0.8);
  await witness.close();
});
