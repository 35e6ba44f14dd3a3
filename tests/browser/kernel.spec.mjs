import { writeFile } from 'node:fs/promises';
import {
  button,
  expect,
  field,
  kernel,
  link,
  menu,
  paste,
  region,
  test,
  thread,
  type,
  verdict,
} from './fixtures.mjs';

const editor = (page) => field(page, 'CUDA source');
const summary = (page) => region(page, 'Summary');
const headline = (page) => summary(page).getByRole('heading', { level: 2 });

const ROWS = `__global__ void sums(const float *m, float *out, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0, unused = m[0];
  for (int k = 0; k < n; k++) sum += m[row * n + k];
  out[row] = sum;
}`;

const SEVERAL = `__global__ void init(float *a) { a[threadIdx.x] = 0; }
__global__ void spread(float *a) { a[threadIdx.x * 8] = 1; }
int main() { float *a; init<<<1, 32>>>(a); spread<<<1, 32>>>(a); }`;

test('opens on a kernel with its worst access first, explained and drawn', async ({
  page,
  open,
}) => {
  await open();
  await link(page, 'Kernel').click();
  await expect(headline(page)).toHaveText(/^About \d+ µs, and [\d.]+× slower than it could be\.$/);
  await expect(summary(page).getByRole('img', { name: /The limit is the L2 cache/ })).toBeVisible();
  await expect(summary(page)).toContainText('100% of the loss');
  await expect(summary(page)).toContainText('A real H100 took 296 µs.');
  await expect(summary(page)).toContainText('threadIdx.x picks the row');
  await expect(verdict(page)).toContainText('in 32 sectors');
  await button(page, /^Line 7, global load/).click();
  await expect(verdict(page)).toContainText('in 4 sectors');
  await menu(page, 'Gallery').selectOption('Transpose: with the tile padded');
  await expect(summary(page)).toContainText('Every access is at or near its ideal');
  await link(page, 'Explore').click();
  await expect(verdict(page)).toContainText('in 12 sectors');
});

test('a forum paste is read, takes its values, and travels in the link', async ({ page, open }) => {
  await open('view=kernel');
  await button(page, 'Paste your own').click();
  await expect(editor(page)).toBeFocused();
  await expect(editor(page)).toHaveValue('');
  const saved = ROWS.replaceAll('\n', '\r\n').replaceAll('  ', '\u00a0 ');
  await paste(editor(page), `\ufeffHere is mine:\r\n\`\`\`cuda\r\n${saved}\r\n\`\`\`\r\n`);
  await type(field(page, 'n'), '64');
  await type(field(page, 'Grid'), '1');
  await type(field(page, 'Block'), '128');
  await expect(summary(page)).toContainText(
    '32 sectors per request, where 4 would do, over 256 requests.',
  );
  await expect(summary(page)).toContainText('Not issued: nothing uses its value.');
  await button(page, 'Next iteration').click();
  await button(page, 'Next warp').click();
  await expect(thread(page, 0)).toHaveAccessibleName('Thread 0, at 0x2004');
  await expect(page).toHaveURL(/&code=[\w-]+$/);
  await page.reload();
  await expect(thread(page, 0)).toHaveAccessibleName('Thread 0, at 0x2004');
});

test('contents that decide an address can be given, and a wrong formula names its field', async ({
  page,
  open,
}) => {
  await open(
    `grid=1&block=32&${kernel('__global__ void k(float *a, int *at) { a[at[threadIdx.x]] = 1; }')}`,
  );
  await button(page, 'identity').click();
  await expect(summary(page)).toContainText('Every access is at or near its ideal');
  await type(field(page, 'at[i] ='), 'i * 8');
  await expect(verdict(page)).toContainText('in 32 sectors');
  await type(field(page, 'at[i] ='), 'i *');
  await expect(field(page, 'at[i] =')).toHaveAttribute('aria-invalid', 'true');
  await expect(page.getByRole('alert')).toContainText(/\bat\b/);
});

test('an error is named with its line and underlined, and no old result stays', async ({
  page,
  open,
}) => {
  await open('view=kernel&readout=counters&x=n');
  await expect(region(page, 'Counters')).toBeAttached();
  await paste(
    editor(page),
    '// <img src=x onerror=alert(1)>\n__global__ void k(float *a, int width) {\n  a[widht] = 1;\n}',
  );
  await expect(page.getByRole('alert')).toContainText(/^Line 3: .*widht.*Did you mean width\?/);
  await expect(page.locator('mark')).toHaveText('widht');
  await expect(page.locator('main img')).toHaveCount(0);
  for (const panel of ['The picture', 'Counters', 'Chart'])
    await expect(region(page, panel)).toHaveCount(0);
  await button(page, 'Go to line 3').click();
  await page.keyboard.type('0 * ');
  await expect(editor(page)).toHaveValue(/a\[0 \* widht\]/);
});

test('a finding shows the iteration that costs, and a kernel never opens on an idle warp', async ({
  page,
  open,
}) => {
  const source = `__global__ void k(float *in, float *out) {
    float acc = 0;
    for (int s = 1; s <= 32; s *= 2) acc += in[threadIdx.x * s];
    out[threadIdx.x] = acc;
  }`;
  await open(`grid=1&block=32&${kernel(source)}`);
  await button(summary(page), /^out\[/).click();
  await button(summary(page), /^in\[/).click();
  await expect(verdict(page)).toContainText('in 32 sectors');
  await type(field(page, 'Iteration (from 0)'), '0');
  await expect(verdict(page)).toContainText('in 4 sectors');
  await menu(page, 'Gallery').selectOption('Stencil: ragged rows');
  await expect(verdict(page)).toContainText('Uncoalesced');
});

test('a pasted file opens on its worst kernel, which can be renamed', async ({ page, open }) => {
  await open('view=kernel');
  await paste(editor(page), SEVERAL);
  await expect(headline(page)).toContainText('uncoalesced');
  await paste(editor(page), SEVERAL.replaceAll('spread', 'scatter'));
  await expect(summary(page)).toContainText('scatter<<<1, 32>>>');
  await open(`kernel=init&${kernel(SEVERAL)}`);
  await expect(headline(page)).toContainText('spread in this file is wasteful');
});

test('a kernel that nobody ran is not called measured', async ({ page, open }) => {
  await open(
    `grid=1&block=32&readout=all&${kernel('__global__ void k(float *a) { a[threadIdx.x] = 1; }')}`,
  );
  await expect(region(page, 'Counters')).toContainText('sectors');
  await expect(page.getByRole('main')).not.toContainText(/measured/i);
  await expect(button(page, 'How we know: measured')).toHaveCount(0);
});

test('an endless loop is reported while the page goes on answering', async ({ page, open }) => {
  await open(
    `grid=1&block=32&${kernel('__global__ void k(float *a) {\n  for (int i = 0; i < 9; i += 0)\n    a[threadIdx.x] += 1;\n}')}`,
  );
  await expect(page.getByRole('alert')).toContainText('Line 2: This loop does not end', {
    timeout: 60_000,
  });
  await expect(region(page, 'The picture')).toHaveCount(0);
});

test('what the code does not say is assumed, shown, and never taken for an all-clear', async ({
  page,
  open,
}) => {
  await open(kernel('__global__ void k(float *a, int s) { a[threadIdx.x * s] = 1; }'));
  await expect(headline(page)).toContainText('if s is 1, but');
  await expect(field(page, 's')).toHaveValue('1');
  await expect(region(page, 'Source').getByText('assumed')).toHaveCount(3);
  await button(page, 'Try s = 32').click();
  await expect(headline(page)).toContainText('uncoalesced');
  await expect(region(page, 'Source').getByText('assumed')).toHaveCount(2);
  await type(field(page, 'Block'), '128');
  await expect(field(page, 'Block')).toBeFocused();
  await expect(summary(page)).toContainText(', 128>>>');
});

test("a file's kernels are listed, the worst first", async ({ page, open }) => {
  await open(kernel(SEVERAL));
  const kernels = page.getByRole('group', { name: 'Kernels, the worst first' });
  await expect(kernels.getByRole('button')).toHaveText(['spread 8×', 'init']);
  await button(kernels, /^spread/).click();
  await expect(summary(page)).toContainText('spread<<<1, 32>>>');
});

const TWICE = `__global__ void k(float *a, int s, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i * s] = 1;
}
int main() {
  float *a;
  int n = 1024;
  k<<<n / 256, 256>>>(a, 1, n);
  k<<<n / 256, 256>>>(a, 8, n);
}`;

test("a kernel's launches are listed, and a grid follows its size", async ({ page, open }) => {
  await open(kernel(TWICE));
  const launches = page.getByRole('group', { name: 'Launches, the worst first' });
  await expect(launches.getByRole('button')).toHaveText([
    'Launch 2, line 9 8×',
    'Launch 1, line 8',
  ]);
  await button(launches, /^Launch 2/).click();
  await expect(field(page, 's')).toHaveValue('8');
  await type(field(page, 'n'), '4096');
  await expect(field(page, 'Grid')).toHaveValue('16');
  await expect(summary(page)).toContainText("overrides the host code's 1024");

  await paste(editor(page), TWICE.replace('k<<<n / 256, 256>>>(a, 8, n);', ''));
  await expect(launches).toHaveCount(0);
  await expect(field(page, 's')).toHaveValue('1');
});

test('bare statements say what their names were taken to be', async ({ page, open }) => {
  await open('view=kernel');
  await paste(editor(page), 'out[threadIdx.x * 4] = in[threadIdx.x];');
  await expect(region(page, 'Source')).toContainText('out is assumed');
  await expect(summary(page)).toContainText('put a kernel around the statements');
  await expect(headline(page)).toContainText('uncoalesced');
});

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
const WITH_HEADER = `#include "sizes.h"
__global__ void k(float *a) { a[threadIdx.x * STEP] = 1; }
int main() { float *a; k<<<1, 32>>>(a); }`;

test('a source and its header open together, and an error names its file', async ({
  page,
  open,
}) => {
  await open('view=kernel');
  const picker = page.getByLabel('Open files…');
  await picker.setInputFiles([file('sizes.h', '#define STEP 2'), file('main.cu', WITH_HEADER)]);
  await expect(editor(page)).toHaveValue(WITH_HEADER);
  await expect(verdict(page)).toContainText('in 8 sectors');
  await page.reload();
  await expect(verdict(page)).toContainText('in 8 sectors');

  await picker.setInputFiles([
    file('sizes.h', '#define STEP 2\n__device__ int f() { return 1 +; }'),
  ]);
  await expect(page.getByRole('alert')).toContainText('sizes.h');
  await button(page, 'Remove sizes.h').click();
  await expect(field(page, 'STEP')).toBeVisible();
  await picker.setInputFiles([file('large.cu', ' '.repeat(5 << 20))]);
  await expect(page.getByRole('alert')).toContainText('“large.cu” is over the limit');
  await expect(editor(page)).toHaveValue(WITH_HEADER);
});

test('a file that is dropped on the editor opens', async ({ page, open }, info) => {
  const path = info.outputPath('dropped.cu');
  await writeFile(path, Buffer.from(`\ufeff${SEVERAL}`, 'utf16le'));
  await open('view=kernel');
  const { x, y } = await editor(page).boundingBox();
  const browser = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    await browser.send('Input.dispatchDragEvent', { type, x: x + 100, y: y + 50, data });
  }
  await expect(editor(page)).toHaveValue(SEVERAL);
});

test('a pinned kernel stays while another is chosen, and the two stand side by side', async ({
  page,
  open,
}) => {
  await open('view=kernel');
  await button(page, 'Pin to compare').click();
  await menu(page, 'Gallery').selectOption('Transpose: with the tile padded');
  await expect(summary(page)).toContainText(/× faster than the pinned kernel/);
  await button(page, 'Side by side').click();
  await page.reload();
  await expect(verdict(page)).toContainText(/After is about [\d.]+× faster than before/);
  await expect(region(page, 'After').getByRole('insertion').first()).toBeVisible();
  await button(region(page, 'After'), 'Edit this kernel').click();
  await expect(editor(page)).toHaveValue(/32 \+ 1/);
  await button(page, 'Unpin').click();
  await expect(page).not.toHaveURL(/vs\./);
});
