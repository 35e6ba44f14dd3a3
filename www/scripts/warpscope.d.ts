// The one global that the page's scripts share, and that crates/app/src/browser/ calls.

/** What the page hands its service worker, to keep in place of the packed file. */
interface Unpacked {
  name: string;
  program: Uint8Array<ArrayBuffer>;
}

interface Boot {
  inbox(): MessagePort;
  showPoster(): void;
  fetchPart(name: string): Promise<Response>;
  start(load: () => Promise<unknown>): Promise<void>;
  fillScreen(on: boolean): Promise<void>;
}

interface Files {
  saveText(name: string, text: string): void;
  saveSheets(
    stem: string,
    sheets: string[],
    png: boolean,
    failed: (reason: string) => void,
  ): Promise<void>;
  printSheets(sheets: string[]): void;
  savePage(name: string, link: string, failed: (reason: string) => void): Promise<void>;
}

interface Fold {
  /** The page's HTML from before the wasm changed it. */
  page(): string;
  fold(page: string, read: (name: string) => Promise<Blob>, link: string): Promise<string>;
  gzip(blob: Blob): Promise<Uint8Array<ArrayBuffer>>;
}

interface Operands {
  restoreOperands(sorted: ArrayBuffer): Uint8Array<ArrayBuffer>;
}

declare var warpscope: Boot & Files & Fold & Operands;

interface Window {
  /** scripts/package.mjs puts it in the site's page. */
  'xz-decompress': { XzReadableStream: new (packed: ReadableStream) => ReadableStream };
}
