// Where the camera starts.

import { around, type World } from "terrane";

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

export function viewpoint(world: World, preset?: string): Viewpoint {
  const surface = (x: number, z: number): number => Math.max(world.height([x, z]) ?? 0, world.seaLevel ?? -Infinity);
  const chosen = preset === undefined ? undefined : CHOSEN[preset];
  if (chosen) return chosen.with(1, surface(chosen[0], chosen[2]) + chosen[1]) as Viewpoint;
  if (world.bounds) {
    // From its south edge, with the rest in view.
    const { min, max } = world.bounds;
    const side = Math.max(max[0] - min[0], max[1] - min[1]);
    const { heights } = world.patch(world.bounds, Math.max(side / 16, world.spacing));
    const mean = heights.reduce((sum, own) => sum + own) / heights.length;
    const y = Math.max(mean + 0.3 * side, Math.max(...heights) + 0.1 * side);
    return [(min[0] + max[0]) / 2 + 0.2 * side, y, max[1] + 0.12 * side, 342, -27, 9];
  }
  // From the lowest ground nearby, towards the highest.
  const { heights, size, area, step } = world.patch(around([0, 0], 1000), 125);
  const [low, high] = [Math.min(...heights), Math.max(...heights)].map((height) => {
    const at = heights.indexOf(height);
    return { x: area.min[0] + (at % size[0]) * step, z: area.min[1] + Math.floor(at / size[0]) * step, height };
  }) as [{ x: number; z: number; height: number }, { x: number; z: number; height: number }];
  const [y, heading] = [
    surface(low.x, low.z) + 50 + 0.2 * (high.height - low.height),
    (Math.atan2(high.x - low.x, low.z - high.z) * 180) / Math.PI,
  ];
  // With the sun to one side, which shows the relief.
  return [low.x, y, low.z, heading, -4, heading > 0 ? 15.8 : 8.4];
}
