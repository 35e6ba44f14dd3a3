// Lessons as slides: presenting with a clicker, the course's deck, and saved decks.
import { pathToFileURL } from 'node:url';
import { onDisk } from './classroom.mjs';
import { button, expect, link, region, slider, test, verdict } from './fixtures.mjs';

const title = (page) => region(page, 'Lesson').getByRole('heading').first();
const TIMED = { timeout: 30_000 };
const softly = expect.configure({ soft: true, timeout: 2000 });

test.beforeEach(({ page }) => page.emulateMedia({ reducedMotion: 'reduce' }));

/** Runs in the page, and lists the text that a hall could not read. */
function flaws() {
  const found = new Set();
  const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    const text = node.data.trim();
    const isShown = element.checkVisibility({ opacityProperty: true });
    if (!text || !isShown || element.closest('.unseen, textarea, select, style')) continue;
    const scale = element.getScreenCTM?.().a ?? 1;
    const size = parseFloat(getComputedStyle(element).fontSize) * scale;
    if (size < 15.95) found.add(`${size.toFixed(1)} px: ${text}`);

    const range = document.createRange();
    range.selectNodeContents(node);
    const box = range.getBoundingClientRect();
    const frame = element.closest('svg, .scroll, .editor, .live') ?? document.documentElement;
    const room = frame.getBoundingClientRect();
    const spill = [room.left - box.left, box.right - room.right, box.bottom - room.bottom];
    if (Math.max(...spill) > 4) found.add(`clipped: ${text}`);
    for (const word of node.data.matchAll(/[a-z]{2,}/gi)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const tops = [...range.getClientRects()].map((line) => line.top);
      if (Math.max(...tops) - Math.min(...tops) > size / 2) found.add(`broken: ${word[0]}`);
    }
  }
  for (const box of document.querySelectorAll('html, main .scroll, main .editor, .lesson')) {
    const hidden = Math.max(box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth);
    if (hidden > 1) found.add(`${box.className} scrolls by ${hidden} px`);
  }
  return [...found];
}

/** Checks a slide as it opens, as a clicker reveals it, and with each choice's reason. */
async function checkSlide(page) {
  const name = await title(page).textContent();
  const check = () => softly.poll(() => page.evaluate(flaws), name).toEqual([]);
  await expect(region(page, 'The picture').locator('svg').first(), name).toBeAttached();
  await check();
  const question = page.getByRole('group', { name: 'Your prediction' });
  const choices = await question.getByRole('button').all();
  if (choices.length === 0) return;
  await page.keyboard.press('PageDown');
  await expect(region(page, 'Lesson'), name).toContainText('The answer:', TIMED);
  for (const choice of choices) {
    await choice.click();
    await expect(choice).toHaveAttribute('aria-pressed', 'true');
    await check();
  }
}

test('a clicker gives the whole course from the deck on disk, and every slide can be read', async ({
  page,
}) => {
  test.setTimeout(900_000);
  await page.context().setOffline(true);
  await page.goto(onDisk('course.html'));
  const order = region(page, 'Running order');
  await expect(order).toContainText('in 80 minutes', TIMED);
  expect(await page.evaluate(flaws)).toEqual([]);
  for (const lesson of await order.getByRole('link').allTextContents()) {
    for (let number = 1, last = 1; number <= last; number++) {
      await page.keyboard.press('PageDown');
      await expect(region(page, 'Lesson')).toContainText(`${lesson}Page ${number} of`);
      last = Number(await page.getByRole('progressbar').first().getAttribute('max'));
      await checkSlide(page);
    }
  }
  await page.keyboard.press('PageDown');
  await expect(title(page)).toHaveText('Three questions for any kernel');
});

test('every slide of the other lessons can be read too', async ({ page, open }) => {
  test.setTimeout(900_000);
  await open('view=lessons&present=1');
  const course = await region(page, 'Running order').getByRole('link').allTextContents();
  await open('view=lessons');
  await expect(link(page, 'Start')).toBeVisible();
  const all = await page
    .getByRole('listitem')
    .getByRole('link')
    .evaluateAll((links) => links.map((it) => [it.textContent, it.hash.slice(1)]));
  const others = all.filter(([name]) => !course.includes(name));
  expect(others.length).toBeGreaterThan(5);
  for (const [name, address] of others) {
    await open(`${address}&present=1`);
    for (let number = 1, last = 1; number <= last; number++) {
      await expect(region(page, 'Lesson')).toContainText(`${name}Page ${number} of`);
      last = Number(await page.getByRole('progressbar').first().getAttribute('max'));
      await checkSlide(page);
      await page.keyboard.press('PageDown');
    }
  }
});

test('a press plays the answer, the next finishes it, and going back finds it', async ({
  page,
  open,
}) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await open('view=lessons');
  await button(page, 'Present it in 80 minutes').click();
  await link(page, 'Warps and sectors').click();
  await expect(region(page, 'Lesson')).toContainText('Planned for 0:04');
  await page.keyboard.press('Space');
  await expect(button(page, 'Pause')).toBeVisible();
  await page.keyboard.press('Space');
  await expect(button(page, 'Play')).toBeVisible();
  await expect(title(page)).toHaveText('Threads travel together');
  await page.keyboard.press('ArrowRight');
  await expect(title(page)).toHaveText('Memory comes in pieces');
  await page.keyboard.press('PageUp');
  await expect(region(page, 'Lesson')).toContainText('The answer: 1 request');
  await page.keyboard.press('PageUp');
  await expect(title(page)).toHaveText('Neighbours share a burst');
  await link(page, 'Running order').click();
  await expect(region(page, 'Running order')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(link(page, 'Start')).toBeVisible();
});

async function openSavedDeck(page, info) {
  const [download] = await Promise.all([
    page.waitForEvent('download', TIMED),
    button(page, 'Save as a deck').click(),
  ]);
  const path = info.outputPath(download.suggestedFilename());
  await download.saveAs(path);
  await page.context().setOffline(true);
  await page.goto(pathToFileURL(path).href);
}

test('the index saves the course as a deck', async ({ page, open }, info) => {
  await open('view=lessons');
  await openSavedDeck(page, info);
  await expect(region(page, 'Running order')).toBeVisible(TIMED);
  await page.keyboard.press('PageDown');
  await expect(title(page)).toHaveText('A thread loads one number');
});

test("a lecturer's own lesson becomes a deck whose figure is live", async ({
  page,
  open,
}, info) => {
  const text = `# Mine "></script><b>
## First <i>page</i>
set: stride=2
controls: stride
ask: How many?
answer: {sectors}
guesses: 4
## Second page`;
  await open(`view=lessons&text=${encodeURIComponent(text)}`);
  await openSavedDeck(page, info);
  await expect(title(page)).toHaveText('First <i>page</i>', TIMED);
  await expect(region(page, 'Lesson')).toContainText('Mine "></script><b>');
  await page.keyboard.press('PageDown');
  await slider(page, 'Stride').click();
  await expect(verdict(page)).toContainText('32 sectors');
  await page.keyboard.press('PageDown');
  await expect(title(page)).toHaveText('Second page');
});
