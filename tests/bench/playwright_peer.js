// The benchmark's peer: visits each URL of a list, and saves a screenshot of the whole page.
// Usage: node playwright_peer.js LIST TABS

/* eslint-env node */

const { readFileSync } = require("fs");
const { chromium } = require("playwright-core");

/**
 * @param {string[]} urls
 * @param {number} tabs
 * @returns {Promise<void>}
 */
async function visitAll(urls, tabs) {
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  const queue = urls.entries();
  const work = async () => {
    const page = await context.newPage();
    for (const [number, url] of queue) {
      await page.goto(url);
      await page.screenshot({ path: `${number}.png`, fullPage: true });
    }
  };
  await Promise.all(Array.from({ length: tabs }, work));
  await browser.close();
}

visitAll(readFileSync(process.argv[2], "utf8").trim().split("\n"), Number(process.argv[3]));
