import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { button, expect, field, link, menu, paste, region, test, type } from './fixtures.mjs';

const kernelWith = (loop, statement) =>
  `__global__ void twice(float *out, const float *in, int n) {\n  ${loop}\n    ${statement}\n}`;
const DOUBLES = 'out[i] = 2 * in[i];';
const CHUNKED = kernelWith('for (int i = threadIdx.x * 8; i < threadIdx.x * 8 + 8; i++)', DOUBLES);
const SWEPT = kernelWith('for (int i = threadIdx.x; i < n; i += blockDim.x)', DOUBLES);
const CHEAT = SWEPT.replace(DOUBLES, 'out[i] = 7 + in[n-1-i];');

const QUESTION = `# Week 5
## Stride
set: gpu=9.0&stride=4
ask: How many sectors?
answer: {sectors}
guesses: 4, 8
The secret reason.
`;
const CHALLENGE = `## Double it
set: gpu=9.0&grid=1&block=64&arg.n=512
figure: code, picture
\`\`\`kernel
${CHUNKED}
\`\`\`
goal: 4 sectors
\`\`\`solution
${SWEPT}
\`\`\`
`;
const LESSON = QUESTION + CHALLENGE;

const WRITING = 'view=lessons&mode=write';
const reading = (text) => `view=lessons&text=${encodeURIComponent(text)}`;
const editor = (page) => field(page, 'Lesson text');
const lesson = (page) => region(page, 'Lesson');
const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

/** Presses a button, and gives the path of the file that it saves. */
async function save(page, name) {
  const waiting = page.waitForEvent('download');
  await button(page, name).click();
  const download = await waiting;
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

async function choose(page, name, files) {
  const waiting = page.waitForEvent('filechooser');
  await page.getByText(name, { exact: true }).click();
  await (await waiting).setFiles(files);
}

/** Drags files from outside the browser, and lets go over the page. */
async function drop(page, files) {
  const devtools = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 200,
      y: 200,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

test('a lesson written in the page goes to a student and comes back marked', async ({
  page,
  open,
  browser,
}) => {
  test.slow();
  await open('view=lessons');
  await button(page, 'Write a lesson').click();
  await type(editor(page), QUESTION);
  await expect(lesson(page)).toContainText('How many sectors?');
  await page.keyboard.insertText(CHALLENGE);
  await expect(lesson(page)).toContainText('Bring this to 4 sectors');
  await expect(page.getByText('No mistakes in 2 pages, with 2 tasks.')).toBeVisible();

  await button(page, 'Hand out').click();
  const handout = await field(page, 'Text to copy').inputValue();
  const single = await save(page, 'Save as one HTML file');
  const text = readFileSync(await save(page, 'Save as text'), 'utf8');
  expect(text).toContain('choice: 16 sectors');
  expect(text).not.toMatch(/answer:|secret|blockDim/);
  await button(page, 'Close').click();

  // Ada follows the link, tries to cheat, thinks better of it, and closes her tab half way.
  const hers = await browser.newContext();
  let ada = await hers.newPage();
  await ada.goto(handout);
  await button(ada, '4 sectors').click();
  await button(ada, '16 sectors').click();
  await expect(lesson(ada)).toContainText('Your answer is kept');
  await expect(lesson(ada)).not.toContainText(/Yes|secret|in 16 sectors/);
  await link(ada, 'Next').click();
  await paste(field(ada, 'CUDA source'), CHEAT);
  await expect(lesson(ada)).toContainText('must write the same values');
  await expect(lesson(ada)).not.toContainText(/Solved|Show a solution/);
  await paste(field(ada, 'CUDA source'), SWEPT);
  await expect(lesson(ada)).toContainText('Solved');
  await ada.close({ runBeforeUnload: true });
  ada = await hers.newPage();
  await ada.goto(handout);
  await expect(button(ada, '16 sectors')).toHaveAttribute('aria-pressed', 'true');
  await button(ada, 'Save answers').click();
  await expect(ada.getByRole('dialog')).toContainText('You have answered 2 of 2 tasks.');
  await type(field(ada, 'Your name'), 'Ada Ng');
  const saved = await save(ada, 'Save as a file');
  await hers.close();

  // Bo has only the file, with no network, and hands in a link.
  const his = await browser.newContext({ offline: true });
  const bo = await his.newPage();
  await bo.goto(pathToFileURL(single).href);
  await button(bo, '8 sectors').click();
  await button(bo, 'Save answers').click();
  await expect(bo.getByRole('dialog')).toContainText('Page 2 has no answer.');
  await type(field(bo, 'Your name'), '=Bo()');
  const sent = await field(bo, 'Text to copy').inputValue();
  await his.close();

  await button(page, 'Mark').click();
  await drop(page, [saved]);
  await expect(page.getByRole('row', { name: /Ada Ng/ })).toContainText('2 of 2');
  await paste(field(page, 'Links'), sent);
  await choose(page, 'Choose files…', [file('cy.cu', CHEAT), file('photo.png', '\0')]);
  await expect(page.getByRole('status')).toHaveText(
    '4 submissions marked: 2 right, 2 wrong and 4 missing.',
  );
  const rows = readFileSync(await save(page, 'Save as CSV'), 'utf8').split('\n');
  expect(rows.map((row) => row.split(',').slice(0, 3).join(' '))).toEqual([
    'submission page result',
    'Ada Ng (ada-ng-week-5.json) 1 right',
    'Ada Ng (ada-ng-week-5.json) 2 right',
    "'=Bo() (link) 1 wrong",
    "'=Bo() (link) 2 missing",
    'cy.cu 1 missing',
    'cy.cu 2 wrong',
    'photo.png 1 missing',
    'photo.png 2 missing',
    '',
  ]);
});

test('the editor shows a mistake at its line, and loses nothing', async ({ page, open, site }) => {
  await open(WRITING);
  await paste(editor(page), LESSON.replace('{sectors}', '{sektors}'));
  await button(page, /^Line 5: .*sektors/).click();
  await page.keyboard.press('Shift+End');
  await page.keyboard.type('answer: {sectors}');
  await expect(page.getByText(/^No mistakes/)).toBeVisible();
  await expect(editor(page)).toBeFocused();
  await expect(lesson(page)).toContainText('Page 1 of 2');
  await page.keyboard.press('ControlOrMeta+End');
  await expect(lesson(page)).toContainText('Page 2 of 2');

  await menu(page, 'Start from').selectOption({ index: 3 });
  await expect(editor(page)).not.toHaveValue(LESSON);
  await expect(page.getByText(/^No mistakes/)).toBeVisible();
  await page.goto('about:blank');
  await page.goto(`${site}#view=lessons`);
  await button(page, 'Week 5').click();
  await expect(editor(page)).toHaveValue(LESSON);
});

test('a chosen file opens as a lesson, and can be presented', async ({ page, open }) => {
  await open('view=lessons');
  const windows = `\ufeff${LESSON.replaceAll('\n', '\r\n')}`;
  await choose(page, 'Open a lesson…', {
    ...file('week5.txt', ''),
    buffer: Buffer.from(windows, 'utf16le'),
  });
  await expect(page.getByRole('heading', { name: 'Stride' })).toBeVisible();
  await button(page, 'Present').click();
  await page.keyboard.press('PageDown');
  await expect(lesson(page)).toContainText('The secret reason.');
});

test('a lesson from a link stays text, and has limits', async ({ page, open }) => {
  const markup = '<img src=x onerror=alert(1)>';
  const text = `# ${markup}\n## ${markup}\n${markup}\n\nask: ${markup}\nright: ${markup}\nwrong: no`;
  for (const mode of ['read', 'write', 'mark']) {
    await open(`${reading(text)}&mode=${mode}`);
    await expect(page.getByRole('main')).toContainText(markup);
    await expect(page.locator('img')).toHaveCount(0);
  }
  await open(reading(`# Long\n${'## Page\n'.repeat(101)}`));
  await expect(page.getByRole('alert')).toContainText('at most 100 pages');
  await open(`${reading('\n'.repeat(100_000))}&mode=write`);
  await expect(button(page, /5,000 lines/)).toBeVisible();
});

for (const [colorScheme, viewport] of [
  ['light', { width: 1280, height: 720 }],
  ['dark', { width: 390, height: 844 }],
]) {
  test(`axe finds nothing, and nothing scrolls sideways: ${colorScheme}`, async ({
    page,
    open,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const check = async (name) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const found = violations.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html}`));
      expect.soft(found, name).toEqual([]);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      expect.soft(width, name).toBe(viewport.width);
    };
    await open(`${reading(LESSON.replace('{sectors}', '{sektors}'))}&mode=write`);
    await expect(button(page, /^Line 5/)).toBeVisible();
    await page.getByText('The format', { exact: true }).click();
    await check('mistake');
    await paste(editor(page), LESSON);
    await page.getByText('The format', { exact: true }).click();
    await expect(page.getByText(/^No mistakes/)).toBeVisible();
    await check('editor');
    await button(page, 'Hand out').click();
    const handout = await field(page, 'Text to copy').inputValue();
    await check('hand-out');
    await button(page, 'Close').click();
    await button(page, 'Mark').click();
    await choose(page, 'Choose files…', [
      file('ada.cu', SWEPT),
      file('bo.cu', CHEAT),
      file('cy.zip', ''),
    ]);
    await expect(page.getByRole('table', { name: 'Marks' })).toBeVisible();
    await check('marks');
    await page.goto(handout);
    await button(page, '8 sectors').click();
    await check('student');
    await button(page, 'Save answers').click();
    await type(field(page, 'Your name'), 'Ada');
    await check('hand-in');
    await button(page, 'Close').click();
    await link(page.getByRole('navigation'), 'Lessons').click();
    await button(page, 'Write a lesson').scrollIntoViewIfNeeded();
    await check('index');
  });
}

test('the preview has its picture on a wide screen', async ({ page, open }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await open('view=lessons&lesson=banks');
  await page.getByText('Edit a copy').click();
  await expect(page.getByRole('button', { name: 'Hand out' })).toBeVisible();
  const picture = page.getByRole('img', { name: /^Picture/ }).locator('svg');
  await expect.poll(async () => (await picture.boundingBox()).height).toBeGreaterThan(400);
});
