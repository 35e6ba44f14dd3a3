import { SHIFTED, SHIFTED_VERDICT, expectAccessible, host, scrubber } from './classroom.mjs';
import { button, expect, region, slide, test, type } from './fixtures.mjs';

const EVERYTHING =
  'stride=2&panels=verdict,picture,steps,counters,chart,code&controls=gpu,op,type,stride';
const LINKS = [
  SHIFTED,
  'gpu=1.0&stride=32',
  'stride=2&stage=caches',
  'view=compare&offset=1',
  'view=compare&offset=1&vs.offset=0',
  'view=kernel',
  'stride=2&hide=1',
  EVERYTHING,
];

for (const [width, height] of [
  [480, 270],
  [960, 700],
  [1920, 1080],
  [390, 844],
]) {
  test(`embeds fill ${width}×${height} with no scrolling, chrome or focus`, async ({
    page,
    open,
  }) => {
    await page.setViewportSize({ width, height });
    for (const link of LINKS) {
      await open(`${link}&embed=1`);
      await expect(page.getByRole('img').first().locator('svg')).toBeInViewport({ ratio: 0.99 });
      await expect(page.getByRole('banner')).toHaveCount(0);
      const seen = await page.evaluate(() => {
        const main = document.querySelector('main');
        return [main.scrollWidth, main.scrollHeight, document.activeElement.tagName];
      });
      expect(seen, link).toEqual([width, height, 'BODY']);
    }
  });
}

test('the link chooses the panels, the live controls, the theme and the step', async ({
  page,
  open,
}) => {
  await open(`${SHIFTED}&embed=1&step=3&theme=dark`);
  await expect(scrubber(page)).toHaveValue('3');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(region(page, 'Counters')).toHaveCount(0);
  await page.keyboard.press(']');
  await page.keyboard.press('7');
  await expect(page.getByRole('status')).toContainText(SHIFTED_VERDICT);

  await open(`${SHIFTED}&embed=1&panels=verdict,counters&controls=offset,gpu`);
  await expect(region(page, 'Counters')).toContainText('gld_128b');
  await expect(scrubber(page)).toHaveCount(0);
  await slide(page.getByRole('slider', { name: 'Offset' }), 0);
  await page.getByRole('combobox', { name: 'GPU' }).selectOption('Volta onward');
  await expect(page.getByRole('status')).toContainText('in 4 sectors');
});

test('an embed names its GPU, even while the answer is hidden', async ({ page, open }) => {
  await open('gpu=2.0&embed=1&hide=1');
  await expect(page.getByRole('status').first()).toContainText('Fermi (2.0)');
});

test('a slider reached by Tab keeps its arrows', async ({ page, open }) => {
  await open(`${SHIFTED}&embed=1&step=2&controls=stride`);
  const stride = page.getByRole('slider', { name: 'Stride' });
  for (let press = 0; press < 3; press++) await page.keyboard.press('Tab');
  await expect(stride).toBeFocused();
  await page.keyboard.press('PageDown');
  await expect(scrubber(page)).not.toHaveValue('2');
  await page.keyboard.press('ArrowRight');
  await expect(stride).toHaveValue('2');
});

test('messages set the scenario and step, even those sent before the wasm has arrived', async ({
  page,
  site,
}) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/*.wasm.xz', async (route) => route.continue(await held));
  await host(
    page,
    site,
    `<iframe width="960" height="540" src="./#embed=1"></iframe>
    <script>addEventListener('message', (event) => (window.heard = event.data))</script>`,
  );
  const send = (message) => page.evaluate((data) => frames[0].postMessage(data, '*'), message);
  const [frame, heard] = [page.frameLocator('iframe'), () => page.evaluate('window.heard')];
  for (const message of [
    null,
    7,
    { warpscope: 'step', value: {} },
    { warpscope: 'open', value: SHIFTED },
    { warpscope: 'step', value: 4 },
  ])
    await send(message);
  expect(await heard()).toBeUndefined();
  release();
  await expect(frame.getByRole('status')).toContainText(SHIFTED_VERDICT);
  await expect
    .poll(heard)
    .toMatchObject({ warpscope: 'state', step: 4, link: expect.stringContaining('gpu=1.3') });

  await send({ warpscope: 'set', value: 'offset=0&step=2' });
  await expect(frame.getByRole('status')).toContainText('128, in 2 transactions');
  await expect(scrubber(frame)).toHaveValue('2');
  await send({ warpscope: 'play' });
  await expect(button(frame, 'Pause')).toBeVisible();
  await send({ warpscope: 'pause' });
  await expect(button(frame, 'Play')).toBeVisible();
});

test('a hidden comparison asks about both sides, or about the generations', async ({
  page,
  open,
}) => {
  await open('view=compare&stride=2&vs.stride=1&hide=1&embed=1');
  await expect(page.getByRole('status')).toHaveText('Which of these two accesses costs more?');
  await expect(page.getByRole('main')).toContainText(/a\[tid \* 2\][^]*a\[tid\]/);
  await open('view=compare&stride=2&hide=1&embed=1');
  await expect(page.getByRole('status')).toContainText('On which generation');
});

test("a clicker's arrows go on after a click in a number field", async ({ page, open }) => {
  await open(`${SHIFTED}&embed=1&step=1&controls=offset`);
  await page.getByRole('textbox', { name: 'Offset (elements)' }).click();
  await page.keyboard.press('ArrowRight');
  await expect(scrubber(page)).not.toHaveValue('1');
});

test("in Present, a clicker's blank-screen key changes nothing", async ({ page, open }) => {
  await open(`${SHIFTED}&present=1`);
  await page.keyboard.press('.');
  await page.keyboard.press(']');
  await expect(page).toHaveURL(/stride=2&offset=1/);
});

test('no text on a 720p slide is under 16 px', async ({ page, open }) => {
  for (const link of [
    ...LINKS,
    'space=shared&stride=32&panels=verdict,data,picture',
    'view=lessons&lesson=warps&page=3&hide=0',
  ]) {
    await open(`${link}&embed=1`);
    await expect(page.locator('.canvas svg text').first()).toBeAttached();
    const small = () => {
      const texts = [...document.querySelectorAll('main *')].filter(
        (element) =>
          element.checkVisibility() &&
          !element.closest('.unseen') &&
          [...element.childNodes].some((node) => node instanceof Text && node.data.trim()),
      );
      const size = (element) =>
        parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
      return texts
        .filter((text) => size(text) < 15.95)
        .map((text) => `${size(text).toFixed(1)} ${text.textContent}`);
    };
    // A figure is redrawn once its neighbours have taken their room.
    await expect.poll(() => page.evaluate(small), link).toEqual([]);
  }
});

test('autoplay waits for a hidden answer', async ({ page, open }) => {
  await open(`${SHIFTED}&embed=1&hide=1&autoplay=1`);
  await button(page, 'Reveal the answer').click();
  await expect(button(page, 'Pause')).toBeVisible();
});

test('Present fills the screen with large type, steps by clicker, and ends on Escape', async ({
  page,
  open,
}) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await open(SHIFTED);
  await button(page, 'Present').click();
  await page.waitForFunction('document.fullscreenElement');
  const size = await page
    .getByRole('group', { name: 'Narration' })
    .evaluate((words) => parseFloat(getComputedStyle(words.firstChild).fontSize) / innerHeight);
  expect(size).toBeGreaterThan(1 / 36);
  for (const [key, step] of [
    ['PageDown', '1'],
    ['Space', '2'],
    ['ArrowRight', '3'],
    ['PageUp', '2'],
  ]) {
    await page.keyboard.press(key);
    await expect(scrubber(page)).toHaveValue(step);
  }
  await page.keyboard.press('Escape');
  await expect(page.getByRole('banner')).toBeVisible();
  await page.waitForFunction('!document.fullscreenElement');

  // This is all that the page sees when the browser takes Escape itself.
  await page.keyboard.press('p');
  await page.waitForFunction('document.fullscreenElement');
  await page.evaluate('document.exitFullscreen()');
  await expect(page.getByRole('banner')).toBeVisible();
});

test("a kernel's arguments stay live", async ({ page, open }) => {
  const source = '__global__ void k(float *a, int n) { a[threadIdx.x * n] = 0; }';
  await open(`source=${encodeURIComponent(source)}&grid=1&block=32&arg.n=1&embed=1&controls=args`);
  await expect(page.getByRole('status')).toContainText('in 4 sectors');
  await type(page.getByRole('textbox', { name: 'n' }), '2');
  await expect(page.getByRole('status')).toContainText('in 8 sectors');
});

for (const theme of ['light', 'dark']) {
  test(`axe passes embeds and Present in the ${theme} theme`, async ({ page, open }) => {
    for (const link of [
      `${EVERYTHING}&embed=1`,
      'view=compare&embed=1',
      'hide=1&embed=1',
      'present=1',
    ]) {
      await open(`${link}&theme=${theme}`);
      await expectAccessible(page);
    }
  });
}
