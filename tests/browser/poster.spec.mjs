import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { downloaded } from './classroom.mjs';
import { button, expect, test } from './fixtures.mjs';

/** Opens the site with its wasm held back, and returns what lets that through. */
async function openSlowly(page, address) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/*.wasm.xz', async (route) => route.continue(await held));
  await page.goto(address, { waitUntil: 'commit' });
  await expect(page.getByText('Warpscope is opening…')).toBeVisible();
  return release;
}

// The poster is hidden from screen readers, so it has no roles to be found by.
const pictures = (page) => page.locator('.race .canvas:visible');
const places = async (page) =>
  Promise.all((await pictures(page).all()).map((picture) => picture.boundingBox()));
const words = (page) => page.locator('.start :is(h2, .idea, .race h3)').allInnerTexts();
/** The colours that are painted in the first side's picture. */
const fills = (page) =>
  pictures(page)
    .first()
    .locator('path:not(pattern *), text')
    .evaluateAll((shapes) => {
      const colour = (shape) => {
        const { fill } = getComputedStyle(shape);
        const pattern = /^url\("#(.+)"\)/.exec(fill);
        if (!pattern) return fill;
        const [ground, stripes] = document.getElementById(pattern[1]).children;
        return `${getComputedStyle(stripes).stroke} on ${getComputedStyle(ground).fill}`;
      };
      return [...new Set(shapes.map(colour))].sort();
    });

for (const [width, height, colorScheme] of [
  [1440, 900, 'light'],
  [1280, 720, 'dark'],
  [390, 844, 'dark'],
]) {
  test(`at ${width}×${height} the poster shows the race, and the live page takes its place`, async ({
    page,
    site,
  }) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    const release = await openSlowly(page, site);
    await expect(page.getByText('4 of 32 sectors so far.')).toBeVisible();
    await expect(page.getByRole('button')).toHaveCount(0);
    const [before, said, painted] = [await places(page), await words(page), await fills(page)];
    expect(before).toHaveLength(2);

    release();
    await expect(button(page, 'Play')).toBeVisible();
    await expect(page.locator('.poster')).toHaveCount(0);
    expect(await words(page)).toEqual(said);
    expect(await fills(page)).toEqual(painted);
    for (const [side, place] of (await places(page)).entries()) {
      for (const key of ['x', 'y', 'width', 'height']) {
        expect(Math.abs(place[key] - before[side][key]), key).toBeLessThan(4);
      }
    }
  });
}

test('a link with keys never shows the poster', async ({ page, site }) => {
  const release = await openSlowly(page, `${site}#stride=3`);
  await expect(page.locator('svg')).toHaveCount(0);
  release();
  await expect(page.getByRole('status')).toContainText('12 sectors');
});

test('a file saved from the front door holds the poster once, and opens at its own link', async ({
  page,
  open,
}, info) => {
  await open();
  await page.getByRole('link', { name: 'GT200' }).click();
  await button(page, 'Export').click();
  const saved = info.outputPath('saved.html');
  await (await downloaded(page, button(page, 'Save as one HTML file'))).saveAs(saved);
  expect(readFileSync(saved, 'utf8').match(/eight times the traffic/g)).toHaveLength(1);
  await page.goto(pathToFileURL(saved).href);
  await expect(page.getByRole('status')).toContainText('8 transactions');
});
