import { button, expect, kernel, link, menu, slide, slider, test, verdict } from './fixtures.mjs';

test('one access is set on every generation', async ({ page, open }) => {
  await open('offset=1');
  await link(page, 'Compare').click();
  await expect(verdict(page)).toContainText(/1,024 (B|bytes) on G80/);
  await expect(verdict(page)).toContainText('Kepler onward');
});

test('two accesses are named by their code, and either can be edited', async ({ page, open }) => {
  await open('view=compare');
  await menu(page, 'Ready-made pairs').selectOption('A shared tile without and with padding');
  await expect(verdict(page)).toContainText('32×');
  await expect(verdict(page)).toContainText('n = 32');
  await button(page, 'Edit the second').click();
  await slide(slider(page, 'n'), 34);
  await expect(page).toHaveURL(/vs\.arg\.n=34/);
  await page.reload();
  await expect(verdict(page)).toContainText('16×');
  await expect(slider(page, 'n')).toHaveValue('34');
});

test('a wider word is timed on the same amount of data', async ({ page, open }) => {
  await open('view=compare&type=float&stride=1&vs.type=float4');
  await expect(page.getByText(/^For the same .* MB of data/)).toHaveText(
    /takes about (\d+ µs), and float4 a\[tid\] about \1\./,
  );
});

test('a second access starts from the one on show, and is judged by the wanted byte', async ({
  page,
  open,
}) => {
  await open('view=compare&type=float3');
  await button(page, 'Two accesses').click();
  await menu(page, 'Type').selectOption('float4, 16 B');
  await expect(page).toHaveURL(/type=float3&stride=1&offset=0&vs\.type=float4/);
  await open('view=compare&type=float&vs.type=float4');
  await expect(verdict(page)).toContainText('the same');
  await expect(verdict(page)).not.toContainText('4×');
});

test("a kernel's worst access is compared, and the answer can be hidden", async ({
  page,
  open,
}) => {
  const source =
    '__global__ void k(float *a, float *b) { float v = a[threadIdx.x]; b[threadIdx.x * 32] = v; }';
  await open(`view=compare&hide=1&grid=1&block=32&${kernel(source)}`);
  await expect(page.getByRole('main')).not.toContainText('1,024');
  await button(page, 'Reveal the answer').click();
  await expect(verdict(page)).toContainText('1,024');
});

test('Explore and Compare say what the waste costs in time', async ({ page, open }) => {
  await open('stride=8');
  await expect(page.getByRole('main')).toContainText(
    /[\d.]+× as long as with no waste: about \d+ µs/,
  );
  await open('view=compare&stride=1&vs.stride=8');
  await expect(page.getByRole('main')).toContainText(/takes about \d+ µs, and .* about \d+ µs/);
  await open('view=compare&stride=8&hide=1');
  await expect(page.getByRole('main')).not.toContainText('µs');
});
