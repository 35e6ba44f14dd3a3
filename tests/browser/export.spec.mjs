import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import {
  SHIFTED,
  SHIFTED_VERDICT,
  downloaded,
  expectAccessible,
  onDisk,
  scrubber,
} from './classroom.mjs';
import { button, expect, test } from './fixtures.mjs';

const dialog = (page) => page.getByRole('dialog');
const pressed = (page) =>
  page.getByRole('group', { name: 'What to export' }).getByRole('button', { pressed: true });

/** The text of the SVG file that the dialog saves, read by a strict XML parser. */
async function saved(page) {
  const { bytes } = await downloaded(page, button(dialog(page), 'SVG'));
  return page.evaluate((svg) => {
    const parsed = new DOMParser().parseFromString(svg, 'image/svg+xml');
    return parsed.querySelector('parsererror')
      ? 'not XML'
      : [...parsed.querySelectorAll('text')].map((text) => text.textContent).join(' ');
  }, bytes.toString());
}

async function exported(page, subject) {
  await button(dialog(page), subject).click();
  return saved(page);
}

test('each subject exports as SVG, and only the key answers the worksheet', async ({
  page,
  open,
}) => {
  await open(`${SHIFTED}&step=3`);
  await button(page, 'Export').click();
  await expectAccessible(page);
  expect(await exported(page, 'This step')).toMatch(/fetched 224, in 3 transactions.*Step 3 of/);
  expect(await exported(page, 'DRAM')).toContain('burst');
  expect(await exported(page, 'Chart')).toMatch(/bytes.*stride \(elements\).*224 bytes/);
  expect(await exported(page, 'Comparison')).toMatch(/G80.*Fermi.*Pascal/);
  const blank = await exported(page, 'Worksheet');
  const key = await exported(page, 'Answer key');
  expect(blank).toContain('How many bytes are moved?');
  for (const answer of ['224', '3 transactions', '0x040 (64 B)', '57.1%']) {
    expect([blank.includes(answer), key.includes(answer)]).toEqual([false, true]);
  }
});

for (const [link, subject, phrase] of [
  ['', 'Race'],
  ['view=compare&offset=1', 'Comparison'],
  ['view=compare&type=float3&vs.type=float4', 'Comparison'],
  ['stride=2&vs.stride=1', 'This step'],
  ['stride=16&stage=caches&grid=2&block=64', 'This step'],
  ['stride=32&stage=dram', 'This step'],
  ['type=float3&figure=data', 'Data'],
  ['view=lessons&lesson=matrices&page=1&hide=0', 'Data'],
  ['view=lessons&lesson=transpose&page=6&hide=0', 'Layouts', '32 wavefronts plain'],
  ['view=lessons&lesson=float4&page=3', 'This step', 'What will this access cost?'],
  ['view=lessons&lesson=float4&page=3&hide=0', 'Comparison'],
  ['view=lessons&lesson=float4&page=5&hide=0', 'Latency'],
  ['view=lessons&lesson=profile&page=1&hide=0', 'Time', 'L2 cache'],
]) {
  test(`Export opens on the figure of #${link}`, async ({ page, open }) => {
    await open(link);
    // A lesson has a caption in place of a verdict, and some of its captions are its own.
    const status = page.getByRole('status');
    const said = link.includes('lesson=') ? status : status.getByRole('heading');
    const heading = phrase ?? (await said.first().textContent());
    await button(page, 'Export').click();
    await expect(pressed(page)).toHaveText(subject);
    expect(await saved(page)).toContain(heading);
  });
}

test('Export opens on an enlarged chart, which has its unit', async ({ page, open }) => {
  await open('stride=2&y=bandwidth&enlarge=1');
  await button(page, 'Export').click();
  await expect(pressed(page)).toHaveText('Chart');
  expect(await saved(page)).toMatch(/Useful bandwidth.*GB\/s/);
});

test("the dictionary exports its live example, and not the page's scenario", async ({
  page,
  open,
}) => {
  await open('view=counters&q=gld_efficiency&example=5');
  await button(page, 'Export').click();
  const text = await saved(page);
  expect(text).toContain('a[tid * 5');
  await button(dialog(page), 'Close').click();
  await expect(page.getByRole('main')).toContainText(
    /The threads asked.*?\. The GPU.*?\./.exec(text)[0],
  );
});

test('a kernel exports its worst access', async ({ page, open }) => {
  const source = '__global__ void k(float *a, float *b) { a[threadIdx.x] = b[threadIdx.x * 32]; }';
  await open(`source=${encodeURIComponent(source)}&grid=1&block=32`);
  await button(page, 'Export').click();
  expect(await exported(page, 'This step')).toMatch(/in 32 sectors.*b\[threadIdx.x \* 32\]/);
  expect(await exported(page, 'Data')).toContain('32 sectors');
});

for (const link of ['index=tid%20%2B', 'view=lessons', 'view=counters&q=zzzzzz']) {
  test(`with no figure at #${link}, none is shown or saved`, async ({ page, open }) => {
    await open(link);
    await button(page, 'Export').click();
    await expect(dialog(page)).toContainText('There is no figure on screen to export.');
    await expect(dialog(page).locator('svg')).toHaveCount(0);
    await expect(button(dialog(page), 'SVG')).toHaveCount(0);
  });
}

test('the access can be saved as a CUDA program', async ({ page, open }) => {
  await open('stride=3');
  await button(page, 'Export').click();
  const { name, bytes } = await downloaded(page, button(page, 'CUDA probe (.cu)'));
  expect([name, bytes.toString()]).toEqual(['probe.cu', expect.stringContaining('__global__')]);
});

test("a user's text stays text", async ({ page, open }) => {
  const guard = 'tid < 9 /* "\'\\ </script><b> */';
  await open(`index=tid&guard=${encodeURIComponent(guard)}`);
  await button(page, 'Export').click();
  expect(await saved(page)).toContain(guard);
});

test('PNG is slide-wide, and all steps come as a ZIP or as printed pages', async ({
  page,
  open,
}, info) => {
  await open(SHIFTED);
  const steps = Number(await scrubber(page).getAttribute('max'));
  await button(page, 'Export').click();
  const { name, bytes } = await downloaded(page, button(page, 'PNG'));
  expect(name).toBe('warpscope-picture.png');
  expect([bytes.toString('latin1', 1, 4), bytes.readUInt32BE(16)]).toEqual(['PNG', 1920]);

  await button(page, 'All steps').click();
  await expect(dialog(page)).toContainText(`${steps} pictures`);
  const path = info.outputPath('steps.zip');
  await (await downloaded(page, button(page, 'SVG'))).saveAs(path);
  const unzip = `
import json, sys, zipfile
archive = zipfile.ZipFile(sys.argv[1])
print(json.dumps([archive.read(name).decode() for name in sorted(archive.namelist())]))`;
  const files = JSON.parse(execFileSync('python3', ['-c', unzip, path]));
  expect(files.map((svg) => Number(/Step (\d+) of/.exec(svg)[1]))).toEqual(
    Array.from({ length: steps }, (_, at) => at + 1),
  );

  await page.evaluate('window.print = () => {}');
  await button(page, 'Print or PDF').click();
  expect((await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g)).toHaveLength(steps);
});

test('a saved file opens at its state, and can be saved again', async ({ page, site }, info) => {
  for (const [at, start] of [site, onDisk('warpscope.html')].entries()) {
    await page.goto(`${start}#${SHIFTED}&step=4`);
    for (const [round, step] of ['4', '5'].entries()) {
      const path = info.outputPath(`saved-${at}-${round}.html`);
      await button(page, 'Export').click();
      await (await downloaded(page, button(page, 'Save as one HTML file'))).saveAs(path);
      await page.goto(pathToFileURL(path).href);
      await expect(page.getByRole('status')).toContainText(SHIFTED_VERDICT);
      await expect(scrubber(page)).toHaveValue(step);
      await button(page, 'Next step').click();
    }
  }
});

test('a failed save says why', async ({ page, site }) => {
  await page.goto(site);
  await button(page, 'Export').click();
  await page.route('**/*.js', (route) => route.fulfill({ status: 404 }));
  await button(page, 'Save as one HTML file').click();
  await expect(dialog(page).getByRole('alert')).toContainText('Reload it.');
});
