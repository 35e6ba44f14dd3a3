// Times the marking of 300 distinct kernels, through the command line and the page, and checks that
// both give the same CSV. Build both first. Usage: node bench/marking.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '../tests/browser/server.mjs';
import { chromium, launchOptions } from '../tests/playwright.config.mjs';
import { row, table } from './common.mjs';

const STUDENTS = 300;
const CHALLENGES = [
  { size: 64, goal: '4 sectors' },
  { size: 512, goal: '4 sectors' },
  { size: 4096, goal: '1.5x faster' },
];

/** @type {(body: string) => string} */
const kernel = (body) => `__global__ void turn(float *out, const float *in, int n) {
  int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
  ${body}
}`;
const EACH_ROW = 'for (int y = threadIdx.y; y < 32; y += 8)';
const NAIVE = kernel(`${EACH_ROW} out[(left + x) * n + top + y] = in[(top + y) * n + left + x];`);

/** Every tenth student forgets the barrier. @param {number} student */
const submission = (student) =>
  kernel(`__shared__ float tile${student}[32][${33 + 2 * (student % 15)}];
  ${EACH_ROW} tile${student}[y][x] = in[(top + y) * n + left + x];
  ${student % 10 ? '__syncthreads();' : ''}
  ${EACH_ROW} out[(left + y) * n + top + x] = tile${student}[x][y];`);

const folder = mkdtempSync(join(tmpdir(), 'warpscope-'));
/** @type {(name: string, text: string) => string} */
const write = (name, text) => {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
};
/** @type {(start: number) => string} */
const since = (start) => `${((performance.now() - start) / 1000).toFixed(1)} s`;
const files = Array.from({ length: STUDENTS }, (_, at) => write(`${at}.cu`, submission(at)));
const site = await serve();
const browser = await chromium.launch(launchOptions);

table('Marking', 'Transpose', 'Goal', 'Right', 'Command line', 'Page');
for (const { size, goal } of CHALLENGES) {
  const launch = `gpu=9.0&grid=${size / 32},${size / 32}&block=32,8&arg.n=${size}`;
  const text = `# Bench\n## Turn\nset: ${launch}\n\`\`\`kernel\n${NAIVE}\n\`\`\`\ngoal: ${goal}`;
  const lesson = write('lesson.txt', text);

  let start = performance.now();
  const csv = execFileSync('target/release/warpscope', ['mark', lesson, ...files]).toString();
  const command = since(start);

  const page = await browser.newPage();
  await page.goto(`${site.url}#view=lessons&mode=mark`);
  start = performance.now();
  await page.getByLabel('Choose files…').setInputFiles([lesson, ...files]);
  const save = page.getByRole('button', { name: 'Save as CSV' });
  await save.waitFor({ timeout: 0 });
  const inPage = since(start);
  const [download] = await Promise.all([page.waitForEvent('download'), save.click()]);
  if (readFileSync(await download.path(), 'utf8') !== csv) throw new Error('The marks differ.');
  await page.close();
  row(`${size} × ${size}`, goal, csv.split(',right,').length - 1, command, inPage);
}
await browser.close();
await site.stop();
rmSync(folder, { recursive: true });
