// Reads and changes the numbers in a recipe's text, and leaves its comments and layout as they are.

export interface Knob {
  label: string;
  line: number;
  value: number;
  range: readonly [number, number];
}

/** By table and key: a label, and a range. With none, it reaches from 0 to about twice the recipe's value. */
const KNOBS: Record<string, readonly [string, (readonly [number, number])?]> = {
  "land.peak_height": ["Peaks", [200, 3500]],
  "land.hill_height": ["Hills", [20, 600]],
  "land.mountains": ["Share of mountains", [0, 0.9]],
  "land.sea": ["Share of sea", [0.05, 0.7]],
  "water.river_width": ["Width of rivers", [1, 10]],
  "water.sea_level": ["Sea level", [-60, 120]],
  "noise.amplitude": ["Height of noise"],
  "biome.noise.amplitude": ["Height of a biome's hills"],
  "erosion.strength": ["Erosion", [0, 2]],
  "dunes.height": ["Dunes"],
  "heightmap.height_scale": ["Height", [0.1, 4]],
  ".sea_level": ["Depth of the sea's surface", [0.3, 1]],
  ".stretch": ["Stretch", [0.3, 3]],
};

const NUMBER = /^(\s*(\w+)\s*=\s*)(-?[\d_]+(?:\.\d+)?)(?=\s*(#|$))/;

/** The first number of each kind that has a slider. */
export function knobs(text: string): Knob[] {
  const found = new Map<string, Knob>();
  let table = "";
  text.split("\n").forEach((own, line) => {
    table = /^\s*\[+\s*([a-z_.]+)\s*\]/.exec(own)?.[1] ?? table;
    const [, , key, number] = NUMBER.exec(own) ?? [];
    const [known, value] = [KNOBS[`${table}.${key}`], Number(number?.replaceAll("_", ""))];
    if (!known || found.has(known[0])) return;
    const [low, high] = known[1] ?? [0, Math.max(Number((2.5 * Math.abs(value)).toPrecision(1)), 1)];
    found.set(known[0], { label: known[0], line, value, range: [Math.min(low, value), Math.max(high, value)] });
  });
  return [...found.values()];
}

export function withNumber(text: string, line: number, value: number): string {
  const lines = text.split("\n");
  return lines.with(line, lines[line]?.replace(NUMBER, `$1${value}`) ?? "").join("\n");
}

/** Only what comes before the first table is at the top level. */
function findSeed(text: string): RegExpExecArray | null {
  return /^([ \t]*seed\s*=\s*)([^\s#]+)/m.exec(text.split(/^\s*\[/m)[0] ?? "");
}

export function seedOf(text: string): string {
  return findSeed(text)?.[2] ?? "1";
}

export function withSeed(text: string, seed: string): string {
  if (!/^\d{1,20}$/.test(seed)) throw new Error("A seed is a whole number, from 0 up.");
  const [found, digits] = [findSeed(text), BigInt(seed)];
  return found
    ? `${text.slice(0, found.index)}${found[1]}${digits}${text.slice(found.index + found[0].length)}`
    : `seed = ${digits}\n${text}`;
}
