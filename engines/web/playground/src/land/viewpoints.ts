// Where the camera starts.

import { type Area, around, type Point, type World } from "terrane";
import { MathUtils } from "three";

/** x, y, z, the heading and the pitch in degrees, and the hour. */
export type Viewpoint = [x: number, y: number, z: number, heading: number, pitch: number, hour: number];

/** For each preset with its own seed. The second number is the height above the ground. */
const CHOSEN: Record<string, Viewpoint> = {
  riverlands: [-2170, 26, 1215, 188, -3, 7.9],
  sierra: [0, 120, 0, 240, -2, 9.5],
  badlands: [0, 130, 0, 135, -6, 16.9],
  fjords: [0, 90, 0, 243, -2, 9],
  alpine: [1850, 55, 4880, 105, 1, 16.3],
  canyon: [1900, 70, -200, 325, -4, 15.3],
  archipelago: [-640, 70, 1050, 335, -8, 14],
  dunes: [430, 60, 260, 305, -6, 7.2],
  valley: [3400, 200, 5450, 352, -7, 15.8],
  highlands: [700, 200, -1300, 205, -3, 7.8],
  painted: [290, 75, 400, 333, -15, 9],
};

/** In metres. A world of less is seen whole. */
const SMALL = 3000;

interface Sample {
  x: number;
  z: number;
  height: number;
}

/** The lowest and the highest of a few hundred samples. */
function extremes(world: World, within: Area): [Sample, Sample] {
  const side = Math.max(within.max[0] - within.min[0], within.max[1] - within.min[1]);
  const { heights, size, area, step } = world.patch(within, Math.max(side / 24, world.spacing));
  const find = (height: number): Sample => {
    const at = heights.indexOf(height);
    return { x: area.min[0] + (at % size[0]) * step, z: area.min[1] + Math.floor(at / size[0]) * step, height };
  };
  return [find(Math.min(...heights)), find(Math.max(...heights))];
}

export function viewpoint(world: World, preset?: string): Viewpoint {
  const surface = (x: number, z: number): number => Math.max(world.height([x, z]) ?? 0, world.seaLevel ?? -Infinity);
  const chosen = preset === undefined ? undefined : CHOSEN[preset];
  if (chosen) return chosen.with(1, surface(chosen[0], chosen[2]) + chosen[1]) as Viewpoint;
  const { bounds } = world;
  const side = bounds ? Math.max(bounds.max[0] - bounds.min[0], bounds.max[1] - bounds.min[1]) : Infinity;
  if (bounds && side < SMALL) {
    // From its south edge, with the rest in view.
    const [low, high] = extremes(world, bounds);
    const y = Math.max((low.height + high.height) / 2 + 0.3 * side, high.height + 0.1 * side);
    return [(bounds.min[0] + bounds.max[0]) / 2 + 0.2 * side, y, bounds.max[1] + 0.12 * side, 342, -27, 9];
  }
  // From the lowest ground near a summit, towards that.
  const [foot, summit] = bounds ? extremes(world, bounds) : [];
  const reach = foot && summit ? Math.max(3.5 * (summit.height - foot.height), 1000) : 1000;
  const near = around(summit ? [summit.x, summit.z] : [0, 0], reach);
  const within = ([x, z]: Point): Point =>
    bounds ? [MathUtils.clamp(x, bounds.min[0], bounds.max[0]), MathUtils.clamp(z, bounds.min[1], bounds.max[1])] : [x, z];
  const [low, high] = extremes(world, { min: within(near.min), max: within(near.max) });
  const heading = MathUtils.radToDeg(Math.atan2(high.x - low.x, low.z - high.z));
  // With the sun to one side, which shows the relief.
  return [low.x, surface(low.x, low.z) + 50 + 0.3 * (high.height - low.height), low.z, heading, -4, heading > 0 ? 15.8 : 8.4];
}
