// The package's side of `web-chunk` and `web-noise` in terrane-bench. It answers each line with one round's figures.
// Usage: kernels.mjs chunks PRESET PLACES | kernels.mjs noise
import { createInterface } from "node:readline";
import { createNoise2D } from "simplex-noise";
import { compile, instantiate } from "../dist/engine.js";

const [SIDE, WAVELENGTH, OCTAVES] = [65, 512, 8];
const engine = await instantiate(await compile("full"));
const [job, preset = "", places = "[]"] = process.argv.slice(2);

/**
 * @param {() => number} work
 * @returns {[seconds: number, result: number]}
 */
function timed(work) {
  const [started, result] = [performance.now(), work()];
  return [(performance.now() - started) / 1000, result];
}

const simplex = createNoise2D();
const heights = new Float32Array(SIDE * SIDE);

/**
 * @param {number} squares
 * @returns {number}
 */
function fillWithPeer(squares) {
  for (let square = 0; square < squares; square++) {
    for (let row = 0; row < SIDE; row++) {
      for (let column = 0; column < SIDE; column++) {
        let sum = 0;
        for (
          let octave = 0, frequency = 1 / WAVELENGTH, amplitude = 1;
          octave < OCTAVES;
          octave++, frequency *= 2, amplitude /= 2
        ) {
          sum += amplitude * simplex((square * SIDE + column) * frequency, row * frequency);
        }
        heights[row * SIDE + column] = sum;
      }
    }
  }
  return heights[SIDE] ?? 0;
}

const world = job === "chunks" ? new engine.RawWorld(preset, new Map(), {}) : null;
for await (const _ of createInterface({ input: process.stdin })) {
  const figures = world
    ? timed(() => engine.bench_chunks(world, Int32Array.from(JSON.parse(places).flat())))
    : [timed(() => engine.bench_noise(SIDE, WAVELENGTH, OCTAVES, 2000))[0] / 2000, timed(() => fillWithPeer(60))[0] / 60];
  console.log(figures.join(" "));
}
