// Starts Chromium, and serves pages to it on this machine.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { createServer } from "vite";

/**
 * `CHROMIUM` names another than the one on the path. It draws on the CPU if there is no GPU.
 * @param {string[]} flags
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch(flags = []) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath,
    args: ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-quic", ...flags],
  });
}

/**
 * A blank page that can import `/scripts/page.mjs`, which has the package, three.js and a small scene.
 * @param {import("playwright-core").Browser} browser
 * @returns {Promise<{ page: import("playwright-core").Page, close: () => Promise<void> }>}
 */
export async function blankPage(browser) {
  const root = new URL("..", import.meta.url).pathname;
  const optimizeDeps = { entries: ["scripts/page.mjs"] };
  const server = await createServer({
    root,
    logLevel: "error",
    optimizeDeps,
    server: { host: "127.0.0.1", hmr: false, watch: null },
  });
  const page = await browser.newPage({ viewport: { width: 640, height: 360 } });
  await page.goto(`${(await server.listen()).resolvedUrls?.local[0]}scripts/blank.html`);
  return { page, close: () => page.close().then(() => server.close()) };
}
