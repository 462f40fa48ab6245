// The package's side of `web-flight` in terrane-bench. It prints one line of figures. Usage: flight.mjs [WORKERS]
import { blankPage, launch } from "./browser.mjs";

const BUDGET = 2;

const browser = await launch(["--enable-precise-memory-info", "--js-flags=--expose-gc"]);
const { page, close } = await blankPage(browser);
/** @type {Awaited<ReturnType<typeof import("./page.mjs").fly>>} */
const { times, finest, megabytes } = await page.evaluate(
  `import("/scripts/page.mjs").then((own) => own.fly(${process.argv[2] ?? ""}))`,
);
times.sort((a, b) => a - b);
const seconds = [0.5, 0.99, 1].map((share) => (times[Math.ceil(share * times.length) - 1] ?? 0) / 1000);
console.log([times.filter((own) => own <= BUDGET).length / times.length, ...seconds, finest, ...megabytes].join(" "));
await close();
await browser.close();
