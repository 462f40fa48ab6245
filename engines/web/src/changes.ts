// What a stream tells its host.

import type { Area, Bridge, Position, Site, Structure } from "./types.js";

/** 65 × 65 vertices, row by row from the north-west. Positions are from `origin`. */
export interface ChunkMesh {
  /** Its level of detail: 0 is the finest. */
  level: number;
  origin: Position;
  side: number;
  area: Area;
  heightRange: readonly [number, number];
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  /** sRGB and alpha. */
  colours: Uint8Array;
  /** What each vertex morphs to. */
  parentHeights: Float32Array;
  /** Those that reach it, as indices into `World.materials`, with a byte of weight for each vertex. */
  materials: { material: number; weights: Uint8Array }[];
}

/** Positions are from its chunk's origin. */
export interface WaterMesh {
  positions: Float32Array;
  depths: Float32Array;
  /** Along x and z, in metres a second. */
  flows: Float32Array;
  indices: Uint16Array;
}

/** A piece of a tunnel, an arch or a cave. */
export interface VolumeMesh {
  origin: Position;
  positions: Float32Array;
  normals: Float32Array;
  colours: Uint8Array;
  /** For each vertex, an index into `World.undergroundMaterials`. */
  materials: Uint8Array;
  /** How much of the sky's light reaches each vertex, out of 255. */
  daylight: Uint8Array;
  parentHeights: Float32Array;
  indices: Uint16Array;
}

/** The props of one kind in one area. Positions are from `origin`, and rotations are quaternions. */
export interface PropBatch {
  kind: string;
  area: Area;
  origin: Position;
  ids: string[];
  positions: Float32Array;
  rotations: Float32Array;
  scales: Float32Array;
  variants: Uint32Array;
}

/** The arguments of the `ColliderDesc` of that name in Rapier's JavaScript build, and where to put it. */
export type ColliderShape = { position: Position } & (
  | { type: "heightfield"; rows: number; columns: number; heights: Float32Array; scale: Position }
  | { type: "trimesh"; vertices: Float32Array; indices: Uint32Array; structure: string | null }
  | { type: "cylinder"; halfHeight: number; radius: number; prop: string }
);

/** Of the north-west, north-east, south-west and south-east corners, from 0 to 1. */
export type Morph = readonly [number, number, number, number];

/** One thing for the host to do. Apply them in order. Chunks with the same stitch get the very same `indices`. */
export type Change =
  /** Upload the mesh, and keep it hidden. */
  | { type: "addChunk"; chunk: number; mesh: ChunkMesh }
  | { type: "showChunk"; chunk: number; indices: Uint16Array; water: WaterMesh | null; morph: Morph }
  | { type: "restitch"; chunk: number; indices: Uint16Array; water: WaterMesh | null }
  | { type: "updateWater"; chunk: number; water: WaterMesh | null }
  | { type: "morph"; chunk: number; morph: Morph }
  | { type: "hideChunk" | "removeChunk"; chunk: number }
  | { type: "addVolume"; volume: number; chunk: number; mesh: VolumeMesh }
  | { type: "removeVolume"; volume: number }
  | { type: "addProps"; batch: number; props: PropBatch }
  | { type: "removeProps"; batch: number }
  /** `lifts` says how far an edit has raised the ground under each body. Ground has no inside, so lift them. */
  | { type: "addCollider"; collider: number; area: Area; shapes: ColliderShape[]; lifts: { observer: number; by: number }[] }
  | { type: "removeCollider"; collider: number }
  | { type: "addSite" | "removeSite"; site: Site }
  | { type: "addBridge" | "removeBridge"; bridge: Bridge }
  | { type: "addStructure"; structure: Structure }
  | { type: "removeStructure"; structure: string };
