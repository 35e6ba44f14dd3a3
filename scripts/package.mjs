// Packs the wasm of Trunk's output, and adds the poster, the service worker, the single file and the example deck. Usage: package.mjs FOLDER
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fold } from '../www/scripts/fold.js';
import { numberImports, pack } from './shrink.mjs';

const UNPACKER = 'xz-decompress/dist/package/xz-decompress.min.js';
const REVEAL = [
  'dist/reveal.js',
  'dist/reveal.css',
  'dist/theme/white.css',
  'dist/plugin/notes.js',
  'LICENSE',
];

/** @type {(...path: string[]) => string} */
const built = (...path) => join(process.argv[2], ...path);
/** @type {(path: string) => string} */
const source = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const poster = execFileSync('cargo', ['run', '-q', '--locked', '-p', 'warpscope-poster'], {
  encoding: 'utf8',
});
const plain = readFileSync(built('index.html'), 'utf8').replace(
  /<template id="?poster"?>/,
  (template) => template + poster,
);
/** @type {(page: string) => string[]} */
const partsOf = (page) =>
  readdirSync(built()).filter((name) => name.startsWith('warpscope-app-') && page.includes(name));
const [wasm] = partsOf(plain).filter((name) => name.endsWith('.wasm'));
const [glue] = partsOf(plain).filter((name) => name.endsWith('.js'));
numberImports(built(wasm), built(glue));

/** @type {(name: string) => Promise<Blob>} */
const read = async (name) => new Blob([readFileSync(built(name))]);
const single = await fold(plain, read, '');
if (partsOf(plain).length === 0 || partsOf(single).length > 0)
  throw new Error('The page could not be folded into one file.');
writeFileSync(built('warpscope.html'), single);
// The course's deck is the same file, opening at its running order.
writeFileSync(built('course.html'), await fold(plain, read, 'present=1&view=lessons'));

// Browsers cannot unpack xz by themselves.
writeFileSync(built(`${wasm}.xz`), await pack(readFileSync(built(wasm))));
rmSync(built(wasm));
const unpacker = readFileSync(source(`tests/node_modules/${UNPACKER}`), 'utf8');
const page = plain
  .replaceAll(wasm, `${wasm}.xz`)
  .replace(/<html[^>]*>/, '<html lang="en" data-worker="service-worker.js">')
  .replace('<script', () => `<script>${unpacker}</script><script`);
writeFileSync(built('index.html'), page);

const release = createHash('sha256').update(page).digest('hex').slice(0, 16);
const worker = readFileSync(source('www/service-worker.js'), 'utf8');
writeFileSync(
  built('service-worker.js'),
  `const RELEASE = '${release}';\nconst FILES = ${JSON.stringify(partsOf(page))};\n${worker}`,
);

cpSync(source('examples/deck.html'), built('examples/deck.html'));
cpSync(source('www/scripts/deck.js'), built('examples/deck.js'));
for (const path of REVEAL)
  cpSync(
    source(`tests/node_modules/reveal.js/${path}`),
    built('examples/reveal', path.replace('dist/', '')),
  );
