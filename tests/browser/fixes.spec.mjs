import { button, expect, field, kernel, region, test } from './fixtures.mjs';

const editor = (page) => field(page, 'CUDA source');
const fixes = (page) => region(page, 'Fixes');
const card = (page, name) => fixes(page).getByRole('article', { name });

// The search starts after the verdict, and an unoptimised build takes its time.
const FOUND = { timeout: 20_000 };

const TRANSPOSE = `__global__ void transpose(const float *in, float *out, int n) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}
void run(float *in, float *out) {
  int n = 4096;
  transpose<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(in, out, n);
}`;

const ONE_FIELD = `struct Body { float x, y, z, mass, vx, vy, vz, charge; };
__global__ void masses(const Body *bodies, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = bodies[i].mass;
}`;

test('shows a fix as a diff, applies it and undoes it', async ({ page, open }) => {
  await open(`view=kernel&gpu=h100&${kernel(TRANSPOSE)}`);
  const tile = card(page, 'Turn the tile in shared memory');
  await expect(tile.getByRole('heading')).toContainText(/about [\d.]+× faster/, FOUND);
  await expect(tile).toContainText('a test, not a proof');
  await expect(tile.getByRole('deletion')).toContainText(['out[x * n + y] = in[y * n + x];']);
  await expect(tile.getByRole('insertion')).toContainText(['__syncthreads();']);

  await button(tile, 'Apply').click();
  await expect(editor(page)).toHaveValue(/__shared__ float tile\[32\]\[32 \+ 1\]/);
  await expect(tile).toBeHidden();
  await expect(button(fixes(page), 'Undo')).toBeFocused();

  await page.keyboard.press('Enter');
  await expect(editor(page)).toHaveValue(TRANSPOSE);
  await expect(tile).toBeVisible(FOUND);
});

test('puts a typed launch back too, and offers no undo over later typing', async ({
  page,
  open,
}) => {
  const source = TRANSPOSE.slice(0, TRANSPOSE.indexOf('void run'));
  await open(`view=kernel&gpu=h100&grid=128,512&block=32,8&arg.n=4096&${kernel(source)}`);
  const tile = card(page, 'Turn the tile in shared memory');
  await expect(tile).toContainText('Launch it with 128 × 128 blocks of 32 × 8 threads.', FOUND);
  await button(tile, 'Apply').click();
  await expect(field(page, 'Grid')).toHaveValue('128, 128');
  await button(fixes(page), 'Undo').click();
  await expect(field(page, 'Grid')).toHaveValue('128, 512');

  await button(tile, 'Apply').click(FOUND);
  await editor(page).click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type('// mine');
  await expect(button(page, 'Undo')).toBeHidden();
});

test('sets a fix beside the original, and leaves the source alone', async ({ page, open }) => {
  await open(`view=kernel&gpu=h100&${kernel(TRANSPOSE)}`);
  await button(card(page, 'Turn the tile in shared memory'), 'Compare').click(FOUND);
  await expect(page).toHaveURL(/view=compare/);
  await page.goBack();
  await expect(editor(page)).toHaveValue(TRANSPOSE);
});

test('gives advice that is no edit a speed-up, but no buttons', async ({ page, open }) => {
  await open(`view=kernel&gpu=h100&grid=65536&block=256&${kernel(ONE_FIELD)}`);
  const advice = card(page, 'Keep each field of bodies in an array of its own');
  await expect(advice.getByRole('heading')).toContainText(/about [\d.]+× faster/, FOUND);
  await expect(advice.getByRole('button')).toHaveCount(0);
});
