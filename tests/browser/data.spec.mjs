import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { button, expect, region, slide, test } from './fixtures.mjs';

const COLUMN = 'index=threadIdx.x * n %2B threadIdx.y&arg.n=32&block=32,8';

/** @param {string} name A kernel of the gallery, by its file. */
function kernel(name) {
  const file = new URL(`../../crates/scenario/gallery/${name}.cu`, import.meta.url);
  return `view=kernel&source=${encodeURIComponent(readFileSync(file, 'utf8'))}`;
}

/** @typedef {import('@playwright/test').Page} Page */

/** @param {Page} page */
const data = (page) => region(page, 'The data');
/** @param {Page} page */
const figure = (page) => data(page).getByRole('img');
/** @param {Page} page */
const scrubber = (page) => data(page).getByRole('slider', { name: 'Progress of the block' });
/** @param {Page} page */
const verdict = (page) => region(page, 'The picture').getByRole('status');
/** @param {Page} page */
const drawn = (page) => figure(page).locator('> svg').innerHTML();

/**
 * Moves the mouse onto the text of the figure, and then by an offset.
 * @param {Page} page
 * @param {string} text
 * @param {number} down
 */
async function pointUnder(page, text, down) {
  const box = await figure(page).getByText(text, { exact: true }).first().boundingBox();
  if (!box) throw new Error(`${text} is not on show`);
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2 + down);
}

test('a plain stride has no data view, and a matrix has one', async ({ page, open }) => {
  await open('stride=2');
  await expect(verdict(page)).toBeVisible();
  await expect(data(page)).toHaveCount(0);
  await open(COLUMN);
  await expect(figure(page)).toHaveAccessibleName(/reads down column 0: 32 sectors/);
  await open(`${COLUMN}&figure=addresses`);
  await expect(data(page)).toHaveCount(0);
});

test('pointing at a cell names it, and lights its thread in the addresses', async ({
  page,
  open,
}) => {
  await open(`${COLUMN}&warp=5`);
  const rings = region(page, 'The picture').locator('.over path');
  await expect(rings).toHaveCount(0);
  await pointUnder(page, '5', 14);
  await expect(data(page).getByText(/^Thread 0: row 0, column 5 of a$/)).toBeVisible();
  await expect(rings.first()).toBeAttached();
});

test('the arrow keys walk over the cells, and say which they are on', async ({ page, open }) => {
  await open(`${COLUMN}&warp=5`);
  await button(page, 'Unroll rows').focus();
  await page.keyboard.press('Shift+Tab');
  await expect(figure(page)).toBeFocused();
  const spoken = data(page).locator('[aria-live]');
  const names = [];
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowLeft']) {
    await page.keyboard.press(key);
    await expect(spoken).not.toHaveText(names.at(-1) ?? '');
    names.push(await spoken.textContent());
  }
  expect(names[2]).toBe(names[0]);
  await expect(region(page, 'The picture').locator('.over path').first()).toBeAttached();
  expect(page.url()).not.toContain('step=');
});

test('rows unroll into memory by degrees, and the link keeps them so', async ({ page, open }) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await open(COLUMN);
  await expect(figure(page)).toBeVisible();
  const frames = new Set([await drawn(page)]);
  await button(data(page), 'Unroll rows').click();
  await expect.poll(async () => frames.add(await drawn(page)).size).toBeGreaterThan(2);
  await expect(figure(page).getByText('row 31')).toBeAttached();
  await expect(page).toHaveURL(/unroll=1/);
  await page.reload();
  await expect(figure(page).getByText('row 31')).toBeAttached();
});

test("a tile's switch changes the scenario, and Back undoes it", async ({ page, open }) => {
  await open(`space=shared&${COLUMN}`);
  await expect(verdict(page)).toContainText('32-way bank conflict');
  await button(data(page), 'Padded').click();
  await expect(verdict(page)).toContainText('No bank conflict');
  await expect(page).toHaveURL(/arg\.n=33/);
  await button(data(page), 'Swizzled').focus();
  await page.keyboard.press('Enter');
  await expect(figure(page)).toHaveAccessibleName(/\^.*no bank conflict/);
  await page.reload();
  await expect(button(data(page), 'Swizzled')).toHaveAttribute('aria-pressed', 'true');
  await page.goBack();
  await expect(button(data(page), 'Padded')).toHaveAttribute('aria-pressed', 'true');
});

test('structs are sorted into arrays and back', async ({ page, open }) => {
  await open('type=float3');
  await expect(verdict(page)).toContainText('36 sectors');
  await button(data(page), 'Struct of arrays').click();
  await expect(verdict(page)).toContainText('4 sectors');
  await expect(figure(page).getByText('y[0…31]')).toBeAttached();
  await button(data(page), 'Array of structs').click();
  await expect(verdict(page)).toContainText('36 sectors');
  await expect(page).toHaveURL(/type=float3/);
});

test("a kernel's switch rewrites its source and keeps to the same access", async ({
  page,
  open,
}) => {
  await open(kernel('transpose-tiled'));
  await expect(figure(page)).toHaveAccessibleName(/column 0: 32-way bank conflict/);
  await button(data(page), 'Padded').click();
  await expect(region(page, 'Source').locator('textarea').first()).toHaveValue(/\[32\]\[32 \+ 1\]/);
  await expect(figure(page)).toHaveAccessibleName(/tile\[32\]\[33\].*column 0: no bank conflict/);
  await expect(verdict(page)).toContainText('No bank conflict');
});

test('the scrubber goes through warps and barriers, and the addresses follow', async ({
  page,
  open,
}) => {
  await open(kernel('transpose-tiled'));
  await expect(scrubber(page)).toHaveAttribute('aria-valuetext', /after barrier 1/);
  await slide(scrubber(page), 29);
  await expect(scrubber(page)).toHaveAttribute('aria-valuetext', 'Warp 5, iteration 3');
  await expect(figure(page)).toHaveAccessibleName(/writes along row 29/);
  await expect(verdict(page)).toContainText('No bank conflict');
  await page.reload();
  await expect(scrubber(page)).toHaveValue('29');
});

test('a click on an array selects its access', async ({ page, open }) => {
  await open(kernel('transpose-naive'));
  await expect(verdict(page)).toContainText('32 sectors');
  await pointUnder(page, 'in', 120);
  await page.mouse.down();
  await page.mouse.up();
  await expect(verdict(page)).toContainText('4 sectors');
});

test('a run goes to the end, as one entry in the history', async ({ page, open }) => {
  await open(kernel('transpose-naive'));
  await expect(scrubber(page)).toHaveValue('0');
  await button(data(page), 'Run the block').click();
  await expect(button(data(page), 'Stop the block')).toBeVisible();
  await expect(scrubber(page)).toHaveValue('7', { timeout: 15_000 });
  await expect(button(data(page), 'Run the block')).toBeVisible();
  await page.goBack();
  await expect(scrubber(page)).toHaveValue('0');
});

test('an embed shows the data alone, and keeps a hidden answer', async ({ page, open }) => {
  await open(`space=shared&${COLUMN}&embed=1&panels=data&hide=1`);
  await expect(figure(page)).toHaveAccessibleName(/reads down column 0\.$/);
  await expect(data(page)).not.toContainText(/bank|conflict|Padded/);
  await button(page, 'Reveal the answer').click();
  await expect(figure(page)).toHaveAccessibleName(/32-way bank conflict/);
});

test('a lesson shows all three layouts, but a challenge offers none', async ({ page, open }) => {
  await open('view=lessons&lesson=transpose&page=6');
  await expect(figure(page).getByText('32-way bank conflict')).toHaveCount(1);
  await expect(figure(page).getByText('No bank conflict')).toHaveCount(2);
  await open('view=lessons&lesson=challenges&page=5');
  await expect(figure(page)).toHaveAccessibleName(/32-way bank conflict/);
  await expect(button(data(page), 'Swizzled')).toHaveCount(0);
});

test('no text on a 720p slide is under 16 px', async ({ page, open }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const links = [COLUMN, `space=shared&${COLUMN}`, 'type=float3'];
  const kernels = ['transpose-tiled', 'matmul-tiled', 'reduce-interleaved'].map(kernel);
  for (const link of [...links, ...kernels]) {
    await open(`${link}&present=1&panels=verdict,data`);
    await expect(figure(page).locator('text').first()).toBeVisible();
    const smallest = () =>
      data(page).evaluate((view) => {
        const sizes = [...view.querySelectorAll('text, button, span')].map((text) => {
          const scale = text instanceof SVGTextElement ? (text.getScreenCTM()?.a ?? 0) : 1;
          return parseFloat(getComputedStyle(text).fontSize) * scale;
        });
        return Math.min(...sizes);
      });
    await expect.poll(smallest, { message: link.slice(0, 90) }).toBeGreaterThanOrEqual(15.9);
  }
});

for (const colorScheme of /** @type {const} */ (['light', 'dark'])) {
  test(`axe finds nothing in the data view, in the ${colorScheme} theme`, async ({
    page,
    open,
  }) => {
    await page.emulateMedia({ colorScheme });
    for (const link of [`space=shared&${COLUMN}`, 'type=float3', kernel('matmul-tiled')]) {
      await open(link);
      await expect(figure(page)).toBeVisible();
      const { violations } = await new AxeBuilder({ page }).include('.data-view').analyze();
      expect(violations.map(({ id }) => id)).toEqual([]);
    }
  });
}

test('on a phone nothing is wider than the screen', async ({ page, open }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  for (const link of [`space=shared&${COLUMN}`, kernel('matmul-tiled')]) {
    await open(link);
    await expect(figure(page)).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
      390,
    );
  }
});
