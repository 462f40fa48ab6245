// What the checks share. TERRANE names the native command, and SCRATCH a folder for files and screenshots.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";

export const root = new URL("../../..", import.meta.url).pathname;
export const scratch = (name) => join(process.env.SCRATCH, name);
mkdirSync(process.env.SCRATCH, { recursive: true });

export function native(...flags) {
  return JSON.parse(
    execFileSync(process.env.TERRANE, [...flags.map(String), "--json"], { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 }),
  );
}

export function write(name, contents) {
  writeFileSync(scratch(name), contents);
  return scratch(name);
}

export const fixture = (name) => readFileSync(join(root, "crates/terrane/tests/fixtures", name));

/** `colour` gives the RGBA of each pixel. */
export function png(width, height, colour, options = {}) {
  const picture = new PNG({ width, height });
  for (let at = 0; at < width * height; at++) picture.data.set(colour(at % width, Math.floor(at / width)), 4 * at);
  return PNG.sync.write(picture, options);
}

export const hill = (side) => (x, y) =>
  Math.round(230 * Math.exp(-(((x - side / 2) / (side / 4)) ** 2) - ((y - side / 2) / (side / 4)) ** 2)) + 10;
export const heightmap = () => png(129, 129, (x, y) => [...Array(3).fill(hill(129)(x, y)), 255], { colorType: 0 });

/** A block on a thin stalk, over a floor. */
export const mushroom = () =>
  png(400, 300, (x, y) =>
    y >= 250
      ? [96, 140, 70, 255]
      : y > 60 && (y < 110 ? Math.abs(x - 200) < 70 : Math.abs(x - 200) < 6)
        ? [200, 70 + y / 2, 60, 255]
        : [0, 0, 0, 0],
  );

export function seeded(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

/** The share of a screenshot's pixels whose colour passes a test. */
export function share(screenshot, test) {
  const { data, width, height } = PNG.sync.read(screenshot);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += Number(test(data[at], data[at + 1], data[at + 2], at));
  return count / (width * height);
}

export const isGreen = (red, green, blue) => green > red + 5 && green > blue + 15;
export const isBlue = (red, green, blue) => blue > red + 40 && blue > green + 10;

/** The share of pixels that differ plainly. */
export function difference(first, second) {
  const { data } = PNG.sync.read(second);
  return share(
    first,
    (red, green, blue, at) => Math.abs(red - data[at]) + Math.abs(green - data[at + 1]) + Math.abs(blue - data[at + 2]) > 45,
  );
}
