// Downloads and printing, for the wasm to call. Images and compression are asynchronous in a browser.

/** Pixels of a PNG to each of its drawing's: 1920 across, for a slide. */
const SHARPNESS = 2;

/**
 * @param {string} name
 * @param {Blob} blob
 */
function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // The browser reads the blob after the click has returned.
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
async function rasterise(svg) {
  const image = Object.assign(new Image(), {
    src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
  });
  await image.decode();
  const size = { width: image.width * SHARPNESS, height: image.height * SHARPNESS };
  const canvas = Object.assign(document.createElement('canvas'), size);
  canvas.getContext('2d')?.drawImage(image, 0, 0, size.width, size.height);
  return new Promise((done, fail) =>
    canvas.toBlob((png) => (png ? done(png) : fail(new Error('It is too large.')))),
  );
}

/**
 * Browsers stop a page that downloads many files. Gzip already holds the deflated bytes and CRC that a ZIP needs.
 * @param {File[]} files
 * @returns {Promise<Blob>}
 */
async function zip(files) {
  /** @type {(...values: number[]) => Uint8Array<ArrayBuffer>} */
  const shorts = (...values) => Uint8Array.from(values.flatMap((value) => [value, value >> 8]));
  /** @type {(value: number) => Uint8Array<ArrayBuffer>} */
  const long = (value) => shorts(value, value >>> 16);
  let [entries, directory] = [new Blob(), new Blob()];
  for (const file of files) {
    const packed = await warpscope.gzip(file);
    const [data, crc] = [packed.slice(10, -8), packed.slice(-8, -4)];
    // Version 2.0, no flags, deflated, dated 1980.
    const header = [
      shorts(20, 0, 8, 0, 33),
      crc,
      long(data.length),
      long(file.size),
      shorts(file.name.length, 0),
    ];
    directory = new Blob([
      directory,
      'PK\x01\x02',
      shorts(20),
      ...header,
      shorts(0, 0, 0, 0, 0),
      long(entries.size),
      file.name,
    ]);
    entries = new Blob([entries, 'PK\x03\x04', ...header, file.name, data]);
  }
  const end = [
    'PK\x05\x06',
    shorts(0, 0, files.length, files.length),
    long(directory.size),
    long(entries.size),
    shorts(0),
  ];
  return new Blob([entries, directory, ...end]);
}

/** @param {string} name */
const readPart = async (name) => (await warpscope.fetchPart(name)).blob();

/** @type {Files} */
const files = {
  saveText: (name, text) => download(name, new Blob([text])),

  async saveSheets(stem, sheets, png, failed) {
    const kind = png ? 'png' : 'svg';
    try {
      const pictures = [];
      for (const [at, svg] of sheets.entries()) {
        const number = String(at + 1).padStart(String(sheets.length).length, '0');
        pictures.push(new File([png ? await rasterise(svg) : svg], `${stem}-${number}.${kind}`));
      }
      if (pictures.length > 1) download(`${stem}.zip`, await zip(pictures));
      else download(`${stem}.${kind}`, pictures[0]);
    } catch (error) {
      failed(String(error));
    }
  },

  printSheets(sheets) {
    const paper = Object.assign(document.createElement('div'), {
      className: 'paper',
      innerHTML: sheets.join(''),
    });
    document.querySelector('.paper')?.remove();
    // First in the page, since the first pattern of a name is the one that every SVG uses.
    document.body.prepend(paper);
    addEventListener('afterprint', () => paper.remove(), { once: true });
    print();
  },

  async savePage(name, link, failed) {
    try {
      files.saveText(name, await warpscope.fold(warpscope.page(), readPart, link));
    } catch (error) {
      failed(String(error));
    }
  },
};
Object.assign(warpscope, files);
export {};
