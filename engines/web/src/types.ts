// The plain values that a world gives. Lengths are in metres and angles in degrees. Y is up, x east and z south.

/** A point on the map: `[x, z]`. */
export type Point = readonly [number, number];
/** `[x, y, z]`. */
export type Position = readonly [number, number, number];
/** A quaternion: `[x, y, z, w]`. */
export type Rotation = readonly [number, number, number, number];
/** sRGB, from 0 to 255. */
export type Rgb = readonly [number, number, number];

export interface Area {
  min: Point;
  max: Point;
}

/** The square that reaches `reach` metres from a point. */
export function around([x, z]: Point, reach: number): Area {
  return { min: [x - reach, z - reach], max: [x + reach, z + reach] };
}

export interface Material {
  name: string;
  colour: Rgb;
  roughness: number;
}

export interface PropKind {
  name: string;
  height: number;
  /** The radius that it blocks. */
  footprint: number;
  variants: number;
  drawDistance: number;
}

export interface Ground {
  height: number;
  normal: Position;
  slope: number;
  /** The share of each that is there, by its name. */
  biomes: Record<string, number>;
  materials: Record<string, number>;
  waterDepth: number;
  waterLevel: number | null;
}

export interface Hit {
  distance: number;
  position: Position;
  normal: Position;
  /** The id of what was hit, if that is not the ground. */
  prop: string | null;
  structure: string | null;
}

/** A rectangle of ground, row by row from the north-west. */
export interface Patch {
  area: Area;
  step: number;
  /** Columns and rows. */
  size: readonly [number, number];
  heights: Float32Array;
  normals: Float32Array;
  /** sRGB and alpha. */
  colours: Uint8Array;
  /** Indices into `World.biomes`. */
  biomes: Uint16Array;
  waterDepths: Float32Array;
}

export interface GroundMap {
  area: Area;
  size: readonly [number, number];
  rgba: Uint8Array<ArrayBuffer>;
}

export interface Prop {
  id: string;
  kind: string;
  position: Position;
  scale: number;
  rotation: Rotation;
  variant: number;
}

export interface Site {
  id: string;
  kind: string;
  position: Position;
  radius: number;
  heading: number;
  seed: number;
}

export interface Bridge {
  id: string;
  ends: readonly [Position, Position];
  width: number;
  height: number;
  /** The id of the structure that it is, by which to remove it. */
  structure: string;
}

export interface SiteRoad {
  id: string;
  /** The ids of the sites at its ends. */
  from: string;
  to: string;
  points: Position[];
  width: number;
  bridges: Bridge[];
}

export interface Features {
  /** Each is one reach, with its points in the order of the flow. */
  rivers: { id: string; points: Position[]; widths: number[]; ends: "river" | "lake" | "sea" | "edge"; into: string | null }[];
  lakes: { id: string; level: number; outline: Point[] }[];
  sites: Site[];
  roads: SiteRoad[];
  caves: { id: string; mouth: Position; chambers: Position[] }[];
}

export interface Structure {
  id: string;
  /** Its model's name. */
  model: string;
  position: Position;
  rotation: Rotation;
  scale: Position;
  walkable: boolean;
}

export interface Link {
  type: "link";
  id: string | null;
  from: Position;
  to: Position;
  bothWays: boolean;
  kind: string;
  cost: number | null;
  openTo: number;
}

export type Marker =
  | Link
  | { type: "door"; id: string; position: Position; size: Position; angle: number; openTo: number }
  | { type: "zone"; id: string; name: string; points: Point[]; heights: readonly [number, number] | null };

/** What a game's bytes are attached to. */
export type Anchor = { prop: string } | { structure: string } | { ground: Point };

export interface EditReport {
  /** `null` if nothing changed. */
  area: Area | null;
  /** In cubic metres. */
  volumeAdded: number;
  volumeRemoved: number;
  /** The cubic metres that were dug away, by material. */
  removed: Record<string, number>;
  propsRemoved: Prop[];
  /** The id of what the edit added. */
  propAdded: string | null;
  structureAdded: string | null;
  markerAdded: string | null;
  dataRemoved: { anchor: Anchor; data: Uint8Array }[];
}
