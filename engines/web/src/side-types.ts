// The plain values of side view. Edits and regions are in pixels, with y down. All else is in world units, with y up.

export type Vector2 = readonly [number, number];
type Rgba = readonly [number, number, number, number];

/** It covers the pixels whose centres are inside it. Angles are in radians. */
export type Shape =
  | { circle: { centre: Vector2; radius: number } }
  | { rectangle: { centre: Vector2; size: Vector2; angle: number } }
  | { capsule: { from: Vector2; to: Vector2; radius: number } }
  | { polygon: { points: readonly Vector2[] } }
  | {
      stencil: {
        sprite: { size: Vector2; runs: readonly (readonly [count: number, colour: Rgba])[] };
        centre: Vector2;
        angle: number;
        scale: number;
      };
    };

export interface Scorch {
  width: number;
  colour: string;
}

export interface Pose {
  position: Vector2;
  angle: number;
}

/** A pose, rounded so that every machine agrees on it. */
export interface Placement {
  pixel: Vector2;
  turn: number;
}

/** It has the keys of an edit in JSON. Materials are indices into `SideTerrain.materials`. */
export type SideEdit =
  | { carve: { shape: Shape; scorch?: Scorch | null; hold?: boolean } }
  | { fill: { shape: Shape; material: number; colour?: Rgba | null } }
  | { crumble: { shape: Shape; hold?: boolean } }
  | { drain: { shape: Shape } }
  | { throw: { centre: Vector2; radius: number; speed: number } }
  | { gust: { shape: Shape; velocity: Vector2 } }
  | { wind: { speed: number } }
  | { step: { count: number } }
  | "release"
  | { carve_fragment: { fragment: number; placement: Placement; shape: Shape; scorch?: Scorch | null } }
  | { merge: { fragment: number; placement: Placement } }
  | { discard: { fragment: number } };

export interface Region {
  min: Vector2;
  size: Vector2;
}

export interface SideReport {
  /** Pixels of each material. */
  removed: number[];
  added: number[];
  region: Region | null;
  /** The ids of those that came loose. */
  fragments: number[];
}

/** A column and a row of tiles, each 64 pixels square. */
export type Tile = Vector2;

export type SideChange =
  /** Forget all tiles and fragments. */
  | { type: "reset" }
  /** The flags say what to fetch again. */
  | { type: "tile"; tile: Tile; region: Region; pixels: boolean; mesh: boolean; outline: boolean }
  | { type: "addFragment" | "reshapeFragment" | "removeFragment"; fragment: number }
  | { type: "moveFragment"; fragment: number; pose: Pose };

/** Triangles that cover solid pixels exactly. Positions and UVs have two numbers each. */
export interface SideMesh {
  positions: Float32Array;
  uvs: Float32Array;
  indices: Uint32Array;
}

/** A piece that has come loose. Its mesh and parts are in its own frame. */
export interface Fragment {
  id: number;
  /** The one that it broke from. */
  parent: number | null;
  pose: Pose;
  /** Of its texture, which its mesh's UVs span. */
  size: Vector2;
  rgba: Uint8Array<ArrayBuffer>;
  mesh: SideMesh;
  /** Each is the corners of a convex polygon, as `ColliderDesc.convexHull` takes them. */
  convexParts: Float32Array[];
  mass: number;
  centreOfMass: Vector2;
  inertia: number;
}

export interface SideHit {
  distance: number;
  point: Vector2;
  normal: Vector2;
  pixel: Vector2;
  material: number;
}
