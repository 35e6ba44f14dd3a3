// What the user typed survives any route, Back, a reload and a closed tab.
import {
  button,
  expect,
  field,
  kernel,
  link,
  menu,
  paste,
  region,
  slider,
  test,
  type,
  verdict,
} from './fixtures.mjs';

const MINE = '__global__ void mine(float *a, int n) {\n  a[threadIdx.x * n] = 1;\n}';
const OTHER = `__global__ void other(int *b, int n) { b[blockIdx.x * 64 + threadIdx.x + n] = 2; }
int main() { int *b; other<<<4, 64>>>(b, 0); }`;
const editor = (page) => field(page, 'CUDA source');
const go = (page, view) => link(page.getByRole('navigation'), view).click();

const ROUTES = {
  async 'Back twice'(page) {
    await page.goBack();
    await page.goBack();
  },
  async 'another view and a reload'(page) {
    await go(page, 'Explore');
    await page.reload();
  },
  async "Compare's two accesses"(page) {
    await go(page, 'Compare');
    await button(page, 'Two accesses').click();
  },
  async 'a ready-made pair'(page) {
    await go(page, 'Compare');
    await menu(page, 'Ready-made pairs').selectOption('A column against a row');
  },
  async "a counter's example"(page) {
    await page.evaluate(() => (location.hash = 'view=counters&q=op_red'));
    await button(page, 'Open it').click();
    await expect(editor(page)).toHaveValue(/atomicAdd/);
  },
  async 'a lesson that has a kernel'(page) {
    await go(page, 'Lessons');
    await page.locator('a[href*=fix-a-kernel]').click();
    await expect(editor(page)).not.toHaveValue(MINE);
  },
  async 'a gallery example'(page) {
    await menu(page, 'Gallery').selectOption('Stencil: ragged rows');
    await expect(editor(page)).not.toHaveValue(MINE);
    await menu(page, 'Gallery').selectOption('Your own kernel');
    await expect(editor(page)).toHaveValue(MINE);
  },
};

for (const [name, route] of Object.entries(ROUTES)) {
  test(`a pasted kernel survives ${name}`, async ({ page, open }) => {
    await open();
    await go(page, 'Kernel');
    await paste(editor(page), MINE);
    await route(page);
    await go(page, 'Kernel');
    await expect(editor(page)).toHaveValue(MINE);
  });
}

test('kernels and their values outlast a closed tab, and are listed', async ({
  page,
  open,
  context,
  site,
}) => {
  await open('view=kernel');
  await paste(editor(page), MINE);
  await type(field(page, 'n'), '7');
  await paste(editor(page), OTHER);
  await page.close({ runBeforeUnload: true });

  const again = await context.newPage();
  await again.goto(site);
  await go(again, 'Kernel');
  await expect(editor(again)).toHaveValue(OTHER);
  await menu(again, 'Recent kernels').selectOption('mine, 3 lines');
  await expect(editor(again)).toHaveValue(MINE);
  await expect(field(again, 'n')).toHaveValue('7');
});

test("two tabs keep each other's kernels", async ({ page, open, context, site }) => {
  await open('view=kernel');
  const second = await context.newPage();
  await second.goto(`${site}#view=kernel`);
  await paste(editor(second), OTHER);
  await page.bringToFront();
  await expect(menu(page, 'Recent kernels')).toContainText('other');
  await paste(editor(page), MINE);
  await expect(menu(second, 'Recent kernels')).toContainText(/mine.*other/);
});

test('without storage, a kernel still survives the other views', async ({ page, open }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, 'localStorage', {
      get() {
        throw new DOMException('Refused', 'SecurityError');
      },
    }),
  );
  await open(kernel(MINE));
  await page.reload();
  await go(page, 'Explore');
  await go(page, 'Kernel');
  await expect(editor(page)).toHaveValue(MINE);
});

test('full storage is told', async ({ page, open }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
  });
  await open('view=kernel');
  await paste(editor(page), OTHER);
  await expect(page.getByRole('alert')).toContainText('no room to keep your work');
});

test("values typed for one file do not override the next file's host code", async ({
  page,
  open,
}) => {
  await open(kernel(MINE));
  await type(field(page, 'n'), '7');
  await type(field(page, 'Block'), '128');
  await paste(editor(page), OTHER);
  await expect(field(page, 'Block')).toHaveValue('64');
  await expect(field(page, 'n')).toHaveValue('0');

  await type(field(page, 'Block'), '32');
  await expect(region(page, 'Summary')).toContainText("overrides the host code's 64.");
  await button(page, "Use the code's 64").click();
  await expect(field(page, 'Block')).toHaveValue('64');
});

test('an index keeps its values through retyping, presets, other views and a reload', async ({
  page,
  open,
}) => {
  await open('index=tid');
  await type(field(page, 'Index'), 'tid * width');
  await type(field(page, 'width'), '100');
  await field(page, 'Index').click();
  await page.keyboard.press('End');
  await page.keyboard.press('Backspace');
  await page.keyboard.type('h');
  await expect(slider(page, 'width')).toHaveValue('100');

  await go(page, 'Kernel');
  await page.reload();
  await go(page, 'Explore');
  await expect(field(page, 'Index')).toHaveValue('tid * width');
  await menu(page, 'Pattern').selectOption('Random');
  await page.reload();
  await menu(page, 'Pattern').selectOption('Yours: x = a[tid * width];');
  await expect(slider(page, 'width')).toHaveValue('100');
});

test('the second access outlasts a visit to another view', async ({ page, open }) => {
  await open('view=compare&type=float3&vs.type=float4');
  const before = await verdict(page).textContent();
  await link(page.getByRole('navigation'), /Counters|Profiler/).click();
  await go(page, 'Compare');
  await expect(verdict(page)).toHaveText(before);
});

test('a lesson keeps its guess, its page and what was typed on it', async ({ page, open }) => {
  await open('view=lessons&lesson=warps&page=3');
  await button(page, '4 sectors').click();
  await page.reload();
  await expect(region(page, 'Lesson')).toContainText('Not quite');
  await link(page, 'Open in Explore').click();
  await go(page, 'Lessons');
  await expect(button(page, '4 sectors')).toHaveAttribute('aria-pressed', 'true');

  await open('view=lessons&lesson=challenges&page=2');
  await type(field(page, 'Index'), 'threadIdx.x * 3');
  await page.getByText('Hint', { exact: true }).click();
  await button(page, 'Show a solution').click();
  await button(page, 'Return to what you typed').click();
  await link(page, 'Next').click();
  await link(page, 'Back').click();
  await expect(field(page, 'Index')).toHaveValue('threadIdx.x * 3');
});
