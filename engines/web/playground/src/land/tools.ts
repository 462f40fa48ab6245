// What each tool does to the world.

import type { Edit, Hit, Point } from "terrane";
import type { Tool } from "../scene.js";

interface LandTool extends Tool {
  /** `size` is in metres. */
  edit?: (hit: Hit, size: number) => Edit;
}

const onMap = ({ position: [x, , z] }: Hit): Point => [x, z];

export const TOOLS: readonly LandTool[] = [
  { name: "Look", hint: "" },
  {
    name: "Dig",
    hint: "digs, and tunnels into a slope",
    edit: (hit, size) => ({ dig: { from: hit.position, radius: 1 + 0.6 * size } }),
  },
  { name: "Blast", hint: "makes a crater", edit: (hit, size) => ({ crater: { at: onMap(hit), radius: 2.5 * size } }) },
  {
    name: "Raise",
    hint: "heaps up a mound",
    edit: (hit, size) => ({ raise: { at: onMap(hit), radius: 3 * size, height: 0.7 * size } }),
  },
  { name: "Flood", hint: "pours water", edit: (hit, size) => ({ pour: { at: onMap(hit), volume: 3 * size ** 3 } }) },
  { name: "Agents", hint: "places agents" },
  { name: "Call", hint: "calls the agents there" },
];
