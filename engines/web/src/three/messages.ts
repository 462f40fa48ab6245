// What the view in `wasm/src/view` sends.

import type { Area, Point, Position, Rotation } from "../types.js";

export interface GeometryData {
  attributes: { name: string; size: number; array: Float32Array | Uint8Array | Int8Array }[];
  indices: Uint16Array | Uint32Array;
}

/** The least corner and the greatest. */
export type Bounds = readonly [Position, Position];
export type Four = [number, number, number, number];

export interface AddChunk {
  type: "addChunk";
  chunk: number;
  level: number;
  origin: Position;
  side: number;
  heights: readonly [number, number];
  planes: Uint8Array;
  /** Whether it is too coarse for textures, and whether its parent is. */
  isPlain: readonly [boolean, boolean];
  materials: readonly [Four, Four];
}

export type GroundMessage =
  | AddChunk
  /** `grid` is the number of a shared one, or its own. */
  | { type: "showChunk"; chunk: number; grid: number | GeometryData }
  | { type: "hideChunk" | "removeChunk"; chunk: number }
  | { type: "soak"; chunk: number; planes: Uint8Array }
  | { type: "water"; chunk: number; geometry: GeometryData | null; bounds: Bounds | null }
  | { type: "addVolume"; volume: number; chunk: number; geometry: GeometryData; bounds: Bounds }
  | { type: "removeVolume"; volume: number }
  | { type: "page"; slot: number; side: number; rgba: Uint8Array }
  | { type: "states"; states: Float64Array }
  | { type: "blades"; level: number; geometry: GeometryData }
  | { type: "lawns"; squares: Float64Array };

export type PropMessage =
  | { type: "propMesh"; mesh: number; kind: number; geometry: GeometryData }
  | { type: "props"; origin: Position; instances: Float32Array; draws: Float32Array }
  | { type: "addTrees"; id: number; level: number; origin: Position; bounds: Bounds; instances: Float32Array }
  | { type: "removeTrees"; id: number }
  | { type: "addModel"; model: string; geometry: GeometryData; bounds: Bounds }
  | { type: "removeModel"; model: string }
  /** `model` is its mesh. A bridge has no `modelName`. */
  | {
      type: "addStructure";
      id: string;
      model: string;
      modelName?: string;
      position: Position;
      rotation: Rotation;
      scale: Position;
    }
  | { type: "removeStructure"; id: string };

export interface Sheet {
  type: "sheet";
  name: string;
  layers: number;
  mips: { width: number; height: number; data: Uint8Array }[];
}

export type SceneMessage =
  | Sheet
  | { type: "scene"; places: Uint16Array; values: Float32Array }
  | { type: "drape"; size: Point; rgba: Uint8Array; area: Area }
  | { type: "resizeLand"; side: number; layers: number }
  | { type: "land"; level: number; light: Uint8Array; skyline: Uint16Array; corner: Point; scale: number; reach: number };

export type Message = GroundMessage | PropMessage | SceneMessage;

/** Only the part that has the ground fills it in. */
export interface Status {
  chunks?: number;
  chunksQueued?: number;
  props?: number;
  /** At the camera. */
  waterLevel?: number | null;
}

export interface Layout {
  /** Where each field of the scene starts, in rows of four floats. */
  rows: Record<
    | "offset"
    | "wind"
    | "drift"
    | "eyes"
    | "look"
    | "drape"
    | "drape_kind"
    | "water"
    | "fine"
    | "forest"
    | "cover"
    | "land"
    | "land_levels"
    | "light"
    | "sun"
    | "zenith"
    | "horizon"
    | "glow"
    | "clouds"
    | "surfaces"
    | "kinds"
    | "impostors",
    number
  >;
  rowCount: number;
  views: Point;
  builtInSkins: number;
  skinGain: number;
  /** The size of a chunk's texture. */
  planes: Point;
}

/** Cuts a flat array into records of `length` numbers. */
export function records<Record extends number[]>(all: Float32Array | Float64Array, length: Record["length"]): Record[] {
  const cut: number[][] = [];
  for (let start = 0; start < all.length; start += length) {
    const record: number[] = [];
    for (let at = start; at < start + length; at++) record.push(all[at] ?? 0);
    cut.push(record);
  }
  return cut as Record[];
}
