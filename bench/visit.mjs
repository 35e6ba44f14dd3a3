// Opens a page, and tells when something in it was painted.
import { pathToFileURL } from 'node:url';
import { DIST } from '../tests/browser/server.mjs';

export const SINGLE_FILE = pathToFileURL(`${DIST}/warpscope.html`).href;
export const VIEWPORT = { width: 1440, height: 900 };
/** A figure that the wasm has drawn, which the poster's are not. */
export const PICTURE = 'main .canvas svg';

/**
 * @param {import('../tests/playwright.config.mjs').Page} page
 * @param {string} address
 * @param {string} ready A selector.
 * @returns {Promise<number>} Milliseconds from the start of the visit to the end of the first frame that holds it.
 */
export async function open(page, address, ready) {
  await page.addInitScript((ready) => {
    const watcher = new MutationObserver(() => {
      if (!document.querySelector(ready)) return;
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => performance.mark('ready')));
    });
    watcher.observe(document, { childList: true, subtree: true });
  }, ready);
  await page.goto(address);
  const marked = () => performance.getEntriesByName('ready')[0]?.startTime;
  return (await page.waitForFunction(marked, null, { polling: 200 })).jsonValue();
}
