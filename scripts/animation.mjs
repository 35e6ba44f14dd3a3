// Films one access in the built site, for the README. Usage: animation.mjs OUT.png
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { serve } from '../tests/browser/server.mjs';
import { chromium, launchOptions } from '../tests/playwright.config.mjs';

/** @type {typeof import('upng-js')} */
const png = createRequire(new URL('../tests/', import.meta.url))('upng-js');

const LINK = 'embed=1&stride=4&step=1';
const SIZE = { width: 960, height: 540 };
const COLOURS = 256;
const FRAME_MS = 70;
/** How long a step's sentence stays, once its motion has ended. */
const REST_MS = 700;
const LAST_REST_MS = 3000;

const site = await serve();
const browser = await chromium.launch(launchOptions);
const page = await browser.newPage({ viewport: SIZE, serviceWorkers: 'block' });
await page.goto(`${site.url}#${LINK}`);
const next = page.getByRole('button', { name: 'Next step' });
await next.waitFor();

/** @type {{ pixels: ArrayBuffer, millis: number }[]} */
const frames = [];

/**
 * Holds every motion at a moment, so that a slow machine makes the same film.
 * @param {number} millis
 * @returns {Promise<boolean>} Whether any motion goes on after it.
 */
const seek = (millis) =>
  page.evaluate((millis) => {
    let goesOn = false;
    for (const motion of document.getAnimations()) {
      motion.pause();
      motion.currentTime = millis;
      goesOn ||= Number(motion.effect?.getComputedTiming().endTime) > millis;
    }
    return goesOn;
  }, millis);

/** @param {number} rest */
async function filmStep(rest) {
  for (let millis = 0, moving = true; moving; millis += FRAME_MS) {
    moving = await seek(millis);
    const shot = png.decode(new Uint8Array(await page.screenshot()).buffer);
    frames.push({ pixels: png.toRGBA8(shot)[0], millis: moving ? FRAME_MS : rest });
  }
}

while (await next.isEnabled()) {
  await filmStep(REST_MS);
  await next.dispatchEvent('click');
}
await filmStep(LAST_REST_MS);
await Promise.all([browser.close(), site.stop()]);

// The finished picture goes first, for viewers that show only one frame.
frames.unshift(...frames.splice(-1));
const pixels = frames.map((frame) => frame.pixels);
const delays = frames.map((frame) => frame.millis);
const film = png.encode(pixels, SIZE.width, SIZE.height, COLOURS, delays);
writeFileSync(process.argv[2], new Uint8Array(film));
console.log(`${frames.length} frames, ${film.byteLength} bytes`);
