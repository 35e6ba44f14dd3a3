import AxeBuilder from '@axe-core/playwright';
import { button, expect, slide, test } from './fixtures.mjs';

const link = (page, name) => page.getByRole('link', { name });
const stride = (page) => page.getByRole('slider', { name: 'Stride' });
const underWay = (page) => page.getByText(/^\d+ of 32 sectors so far/);

test('an empty link says what coalescing is, with few controls', async ({ page, open }) => {
  await open();
  await expect(page.getByRole('status')).toHaveText(
    'Same amount of data, eight times the traffic.',
  );
  await expect(page.getByText('Memory coalescing', { exact: true })).toBeVisible();
  const controls = page.locator('a, button, input, select, textarea, summary, [tabindex]');
  expect(await controls.count()).toBeLessThanOrEqual(25);
  for (const name of ['Learn it', 'Paste a kernel', 'Paste profiler output']) {
    await expect(link(page, name)).toBeInViewport({ ratio: 1 });
  }
});

test('with reduced motion a still frame tells the story', async ({ page, open }) => {
  await open();
  await expect(page.getByText('Done after 4 sectors. Every byte is used.')).toBeVisible();
  await expect(page.getByText('Done after 32 sectors. 28 of every 32 bytes')).toBeVisible();
  await expect(button(page, 'Play')).toBeVisible();
});

test('the stride sets the waste, and is in the link', async ({ page, open }) => {
  await open();
  await slide(stride(page), 2);
  await expect(page.getByRole('status')).toHaveText('Same amount of data, twice the traffic.');
  await expect(page.getByRole('heading', { name: 'x = a[tid * 2]' })).toBeVisible();
  await expect(page).toHaveURL(/stride=2/);
  await page.reload();
  await expect(page.getByText('Done after 8 sectors. 16 of every 32 bytes')).toBeVisible();

  const track = await stride(page).boundingBox();
  await page.mouse.click(track.x + track.width - 2, track.y + track.height / 2);
  await expect(stride(page)).toHaveValue('16');
  await expect(page.getByRole('status')).toContainText('eight times');
});

test('the race runs, starts again, and can be paused', async ({ page, open }) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.clock.install();
  await open();
  await expect(underWay(page)).toBeVisible();
  await expect(page.getByText('Done after 32 sectors.')).toBeVisible();
  await expect(underWay(page)).toBeVisible();
  await button(page, 'Pause').click();
  await expect(button(page, 'Play')).toBeVisible();
  const paused = await underWay(page).textContent();
  await page.clock.runFor(2000);
  await expect(underWay(page)).toHaveText(paused);
});

test('each way on leads where it says, and Back returns', async ({ page, open }) => {
  await open();
  for (const [name, address] of [
    ['Learn it', /view=lessons.*lesson=threads|lesson=threads.*view=lessons/],
    ['Paste a kernel', /view=kernel/],
    ['Paste profiler output', /view=counters/],
  ]) {
    await link(page, name).click();
    await expect(page).toHaveURL(address);
    await page.goBack();
    await expect(stride(page)).toHaveValue('8');
  }
});

test('a generation shows its cost, and opens this access in Explore', async ({ page, open }) => {
  await open();
  await expect(link(page, 'Fermi')).toHaveAccessibleName('Fermi 8 cache lines');
  await link(page, 'GT200').press('Enter');
  await expect(page.getByRole('status')).toContainText('8 transactions');
  await expect(button(page, 'Thread 1, at 0x020')).toBeVisible();
});

test('on a phone one side stands under the other', async ({ page, open }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open();
  const sides = page.getByRole('img');
  await expect(sides.last().locator('svg')).toBeVisible();
  const first = await sides.first().boundingBox();
  const second = await sides.last().boundingBox();
  expect(second.y).toBeGreaterThan(first.y + first.height);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing on the front door, in the ${colorScheme} theme`, async ({
    page,
    open,
  }) => {
    await page.emulateMedia({ colorScheme });
    await open();
    await expect(link(page, 'GT200')).toBeVisible();
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.map(({ id }) => id)).toEqual([]);
  });
}
