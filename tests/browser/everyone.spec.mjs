import AxeBuilder from '@axe-core/playwright';
import { button, expect, test } from './fixtures.mjs';

const LINKS = [
  'gpu=1.3&offset=1&step=4&counter=gld_64b&type=nothing',
  'index=threadIdx.x*n+&block=32,8&table=1',
  'stride=2&stage=caches&readout=time',
  'space=shared&stride=2&readout=all&lines=heat',
  'view=compare',
  'view=compare&stride=2&vs.stride=1',
  'view=kernel',
  'view=counters',
];

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing in any view, in the ${colorScheme} theme`, async ({ page, open }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    for (const link of LINKS) {
      await open(link);
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect
        .soft(
          violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
          link,
        )
        .toEqual([]);
    }
  });
}

test('a low window opens on what matters', async ({ page, open }) => {
  await page.setViewportSize({ width: 960, height: 540 });
  await open();
  await expect(page.getByRole('link', { name: 'Paste a kernel' })).toBeInViewport({ ratio: 0.9 });
  await open('view=kernel');
  await expect(page.getByRole('heading', { name: /slower than it could be/ })).toBeInViewport();
  await expect(page.getByRole('img', { name: /each part of the GPU/ })).toBeInViewport({
    ratio: 1,
  });
  await expect(page.getByRole('textbox', { name: 'CUDA source' })).toBeInViewport();
  await button(page, 'Compare').first().click();
  await expect(page.getByRole('heading', { name: /faster than before/ })).toBeInViewport();
});

for (const [name, viewport] of [
  ['a phone', { width: 390, height: 844 }],
  ['200% zoom', { width: 640, height: 360 }],
]) {
  test.describe(name, () => {
    test.use({ viewport, hasTouch: true });

    test('no view scrolls sideways', async ({ page, open }) => {
      for (const link of LINKS) {
        await open(link);
        await expect
          .poll(() => page.evaluate(() => document.documentElement.scrollWidth), link)
          .toBe(viewport.width);
      }
    });

    test('works by touch', async ({ page, open }) => {
      await open('offset=1');
      await button(page, /^Thread 31,/).tap();
      await expect(page.getByRole('status')).toContainText('in 4 sectors');
      await button(page, /^G80/).tap();
      await button(page, 'Previous step').tap();
      await expect(page.getByRole('group', { name: 'Narration' })).toContainText(
        'each of the 15 threads',
        { ignoreCase: true },
      );
    });
  });
}

test('the keyboard alone changes the generation, the stride and the step', async ({
  page,
  open,
}) => {
  await open('stride=1');
  await expect(button(page, /^Thread 0,/)).toBeVisible();
  for (const key of ['2', ']', '.', 'ArrowLeft']) {
    const before = page.url();
    await page.keyboard.press(key);
    await expect(page).not.toHaveURL(before);
  }
  await expect(page).toHaveURL(/#gpu=1\.3&type=float&stride=2&offset=1&step=\d+$/);
});
