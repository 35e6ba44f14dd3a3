import AxeBuilder from '@axe-core/playwright';
import { button, expect, paste, region, slide, test } from './fixtures.mjs';

const at = (lesson, page) => `view=lessons&lesson=${lesson}&page=${page}`;
const link = (page, name) => page.getByRole('link', { name, exact: typeof name === 'string' });
const choices = (page) => page.getByRole('group', { name: 'Your prediction' }).getByRole('button');
const words = (page) => region(page, 'Lesson');
/** A time is worked out after its page has opened. */
const TIMED = { timeout: 30_000 };

// Otherwise a guess plays for some seconds before its verdict stands.
test.beforeEach(({ page }) => page.emulateMedia({ reducedMotion: 'reduce' }));

test('every page of every lesson can be worked through, and fits the window', async ({
  page,
  open,
}) => {
  test.setTimeout(600_000);
  await open('view=lessons');
  const lengths = await region(page, 'Lessons')
    .getByText(/^\d+ pages?$/)
    .allTextContents();
  expect(lengths.length).toBeGreaterThan(20);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await link(page, 'Start').click();

  for (const length of lengths.map((text) => parseInt(text))) {
    for (let number = 1; number <= length; number++) {
      await expect(
        page.getByRole('progressbar', { name: `Page ${number} of ${length}` }),
      ).toBeVisible();
      const title = await words(page).getByRole('heading').first().textContent();
      if (await choices(page).count()) {
        await choices(page).first().click();
        await expect(words(page), title).toContainText(/Yes: |Not quite\. \S/, TIMED);
      } else if (await page.getByText('Hint', { exact: true }).count()) {
        await expect(words(page), title).toContainText('Not yet', TIMED);
        await page.getByText('Hint', { exact: true }).click();
        await button(page, 'Show a solution').click();
        await expect(words(page), title).toContainText('Solved', TIMED);
      }
      await expect(page.getByRole('alert'), title).toHaveCount(0);
      await expect(page.getByRole('status'), title).toHaveCount(1);
      await expect(region(page, 'The picture').locator('svg').first(), title).toBeAttached();
      await expect(region(page, 'The picture'), title).toBeInViewport({ ratio: 1 });
      expect(await page.evaluate(() => document.documentElement.scrollHeight), title).toBe(720);
      await link(page, /^(Next|Next lesson|All lessons)$/).click();
    }
  }
  await expect(page.getByRole('status')).toContainText(/You have done all \d+ pages/);
});

test('the index shows progress, which survives a reload', async ({ page, open }) => {
  await open('view=lessons');
  await link(page, 'Start').click();
  await link(page, 'Next').click();
  await link(page, 'Next').click();
  await button(page, '4 bytes').click();
  await link(words(page), 'Lessons').click();
  const card = page.getByRole('listitem').filter({ hasText: 'Threads and memory' });
  await expect(card).toContainText('3 of 4 pages done');
  await page.reload();
  await expect(card).toContainText('3 of 4 pages done');
  await link(page, 'Continue: Threads and memory').click();
  await expect(
    page.getByRole('heading', { name: 'Threads with neighbouring words' }),
  ).toBeVisible();
  await link(page, 'Back').click();
  await expect(button(page, '4 bytes')).toHaveAttribute('aria-pressed', 'true');

  await link(words(page), 'Lessons').click();
  await button(page, 'Start again: Threads and memory').click();
  await expect(link(page, 'Start')).toBeVisible();
});

test('a guess plays the animation, and each mistake gets its own reason', async ({
  page,
  open,
}) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await open(at('warps', 3));
  await button(page, '4 sectors').click();
  await expect(button(page, 'Pause')).toBeVisible();
  await expect(words(page)).toContainText('the gaps move too');
  await expect(page.getByRole('status')).toContainText('in 8 sectors', { timeout: 15_000 });
  await button(page, 'Guess again').click();
  await button(page, '32 sectors').click();
  await expect(words(page)).toContainText('Threads still share');
  await expect(words(page)).not.toContainText('the gaps move too');
});

test('a guess runs a block, which then returns to the warp in question', async ({ page, open }) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await open(at('matrices', 1));
  await button(page, '4 sectors').click();
  await expect(button(page, 'Stop the block')).toBeVisible();
  await expect(button(page, 'Run the block')).toBeVisible({ timeout: 15_000 });
  await expect(page.getByRole('slider', { name: 'Progress of the block' })).toHaveValue('2');
});

test('a part of the picture appears once it has been named', async ({ page, open }) => {
  const picture = region(page, 'The picture');
  for (const [lesson, number, shown, unnamed] of [
    ['threads', 2, 'Threads', /warp/],
    ['warps', 1, 'One warp', /sector/],
    ['warps', 2, 'sectors fetched', /wasted/],
    ['warps', 3, 'wasted', /L1|0x/],
  ]) {
    await open(`${at(lesson, number)}&hide=0`);
    await expect(picture).toContainText(shown);
    await expect(picture).not.toContainText(unnamed);
  }
  await open(`${at('patterns', 1)}&hide=0`);
  await expect(picture).toContainText('L1');
});

test('a page about time gives one time, and the rest after a guess', async ({ page, open }) => {
  await open(at('warps', 6));
  const bars = page.getByRole('img', { name: /Predicted times/ });
  await expect(bars).toHaveAccessibleName(/Stride 1: [\d.]+\sµs.*Stride 8: unknown/, TIMED);
  await button(page, 'about 4×').click();
  await expect(bars).toHaveAccessibleName(/Stride 8: [\d.]+\sµs/);
  await expect(words(page)).toContainText(/Yes: [\d.]+×/);
});

test('the answer waits for a prediction, and the model judges it', async ({ page, open }) => {
  await open(at('warps', 3));
  await expect(page.getByRole('status')).not.toContainText('sectors');
  await expect(words(page)).not.toContainText('hatched');
  await expect(page.getByRole('slider', { name: 'Stride' })).toHaveCount(0);
  await button(page, '4 sectors').click();
  await expect(words(page)).toContainText(/Not quite.*The answer: 8 sectors/);
  await expect(
    words(page).getByRole('term').filter({ hasText: '8 sectors' }).first(),
  ).toHaveAccessibleDescription(/measured on an H100/);
  await expect(page.getByRole('status')).toContainText('in 8 sectors');

  await page.goBack();
  await button(page, '8 sectors').click();
  await expect(words(page)).toContainText('Yes: 8 sectors');
});

test('the link holds the page and what the reader did to it', async ({ page, open }) => {
  await open(`${at('warps', 3)}&hide=0`);
  await slide(page.getByRole('slider', { name: 'Stride' }), 4);
  await expect(page).toHaveURL(/stride=4/);
  await page.reload();
  await expect(page.getByRole('status')).toContainText('16 sectors');
  await link(page, 'Next').click();
  await expect(page.getByRole('heading', { name: 'How bad can it get?' })).toBeFocused();
  await page.goBack();
  await expect(page.getByRole('status')).toContainText('16 sectors');
  await button(page, 'Put it back').click();
  await expect(page.getByRole('status')).toContainText('8 sectors');
  await link(page, 'Back').click();
  await page.goBack();
  await page.goForward();
  await expect(page.getByRole('heading', { name: 'Memory comes in pieces' })).toBeVisible();

  await link(page, 'Open in Explore').click();
  await expect(link(page, 'Explore')).toHaveAttribute('aria-current', 'page');
  await expect(page.getByRole('status')).toContainText('in 4 sectors');
});

test('leaving a question by the header does not hide the next view', async ({ page, open }) => {
  await open(at('warps', 3));
  await link(page, 'Explore').click();
  await expect(page.getByRole('status')).toContainText('12 sectors');
});

test('a digit typed as an answer leaves the question as it is', async ({ page, open }) => {
  await open(at('warps', 3));
  const before = page.url();
  for (const key of ['4', '1', ']', 'h']) await page.keyboard.press(key);
  await expect(page.getByRole('status')).toContainText('Make your guess first.');
  expect(page.url()).toBe(before);
});

test('an embedded lesson has its picture inside the frame', async ({ page, open }) => {
  await page.setViewportSize({ width: 960, height: 540 });
  await open('view=lessons&lesson=warps&embed=1');
  await expect(region(page, 'The picture')).toBeInViewport({ ratio: 1 });
  await expect(words(page)).toBeInViewport({ ratio: 1 });
});

test('an unknown lesson gets a message and the index', async ({ page, open }) => {
  await open(at('<b>nothing</b>', 1));
  await expect(page.getByRole('alert')).toContainText('There is no lesson called “<b>nothing</b>”');
  await expect(link(page, 'Warps and sectors')).toBeVisible();
  await expect(page.getByRole('status')).toHaveCount(1);
});

test('a challenge is won by mending the access, and not by a broadcast', async ({ page, open }) => {
  await open(at('challenges', 1));
  await slide(page.getByRole('slider', { name: 'Stride' }), 0);
  await expect(words(page)).toContainText('Threads now share words');
  await slide(page.getByRole('slider', { name: 'Stride' }), 1);
  await expect(words(page)).toContainText('Not yet. At worst: 5 sectors');
  await slide(page.getByRole('slider', { name: 'Offset' }), 16);
  await expect(words(page)).toContainText('Solved: 4 sectors');
  await button(page, /^Thread 31,/).click();
  await expect(words(page)).toContainText('every thread must take part');
});

test('a kernel is mended by editing it', async ({ page, open }) => {
  await open(at('fix-a-kernel', 4));
  const editor = page.getByRole('textbox', { name: 'CUDA source' });
  const source = await editor.inputValue();
  await expect(words(page)).toContainText('Not yet. At worst: 32 sectors');
  await paste(editor, source.replace('threadIdx.x * each + k', 'threadIdx.x'));
  await expect(words(page)).toContainText(/Not yet.*out\[/);
  await paste(editor, source.replace('threadIdx.x * each + k', 'threadIdx.x + blockDim.x * k'));
  await expect(words(page)).toContainText('Solved: 4 sectors');
  await link(page, 'Open in Kernel').click();
  await expect(link(page, 'Kernel')).toHaveAttribute('aria-current', 'page');
  await expect(editor).toHaveValue(/blockDim.x \* k/);
});

test('a term explains itself on focus and on hover, until Escape', async ({ page, open }) => {
  await open(at('warps', 1));
  const term = (word) => page.getByRole('term').filter({ hasText: word });
  const tip = page.getByRole('tooltip');
  await expect(tip).toHaveCount(0);
  // The first stop is a number, which gives its grade in the same way.
  await page.keyboard.press('Tab');
  await expect(tip).toContainText('NVIDIA');
  await page.keyboard.press('Tab');
  await expect(term('warp')).toBeFocused();
  await expect(term('warp')).toHaveAccessibleDescription(/32 threads/);
  await expect(tip).toContainText('32 threads');
  await page.keyboard.press('Escape');
  await expect(tip).toHaveCount(0);

  await words(page).getByRole('heading').click();
  await term('lane').hover();
  await tip.hover();
  await expect(tip).toContainText('place in its warp');
  await page.keyboard.press('Escape');
  await expect(tip).toHaveCount(0);
});

test('more warps fill the wait without shortening it', async ({ page, open }) => {
  await open(at('float4', 5));
  await button(page, '13 warps').click();
  await expect(words(page)).toContainText('Yes: 13 warps');
  const tries = page.getByRole('group', { name: 'Things to try' });
  await button(tries, '1 warp').click();
  await expect(page.getByRole('status')).toContainText(
    'busy 8.2% of the time. Each load waits 676 cycles',
  );
  await button(tries, '13 warps').click();
  await expect(page.getByRole('status')).toContainText(
    'busy 100% of the time. Each load waits 676 cycles',
  );
});

const SAMPLES = [
  'view=lessons',
  at('warps', 2),
  at('challenges', 2),
  ...[
    ['threads', 3],
    ['warps', 6],
    ['profile', 2],
    ['transpose', 1],
    ['greyed-out', 3],
    ['throughput', 4],
    ['float4', 3],
    ['float4', 5],
  ].map((place) => `${at(...place)}&hide=0`),
];

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing in the lessons, in the ${colorScheme} theme`, async ({ page, open }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    for (const sample of SAMPLES) {
      await open(sample);
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect
        .soft(
          violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
          sample,
        )
        .toEqual([]);
    }
  });
}

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test('no lesson scrolls sideways, and a tap predicts', async ({ page, open }) => {
    for (const sample of SAMPLES) {
      await open(sample);
      await expect
        .poll(() => page.evaluate(() => document.documentElement.scrollWidth), sample)
        .toBe(390);
    }
    await open(at('warps', 3));
    await button(page, '8 sectors').tap();
    await expect(words(page)).toContainText('Yes: 8 sectors');
    await link(page, 'Next').tap();
    await expect(page.getByRole('heading', { name: 'How bad can it get?' })).toBeInViewport();
  });
});
