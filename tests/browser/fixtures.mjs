import { test as base, expect } from '@playwright/test';
import { serve } from './server.mjs';

export { expect };

/** `open(link)` shows the site at a link. A test fails if the page logs an error or asks anything of another host. */
export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serve();
      await use(site.url);
      await site.stop();
    },
    { scope: 'worker' },
  ],
  open: async ({ page, site }, use) => {
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => /^https?:/.test(request.url()) && !request.url().startsWith(site) && faults.push(request.url()));
    await use(async (link = '') => {
      await page.goto(`${site}#${link}`);
      await expect(page.getByRole('main')).toBeVisible();
    });
    expect(faults).toEqual([]);
  },
});

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });
export const region = (scope, name) => scope.getByRole('region', { name, exact: true });
