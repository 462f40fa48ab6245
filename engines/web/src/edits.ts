import type { Model } from "./model.js";
import type { Anchor, Point, Position, Rotation } from "./types.js";

interface Brush {
  at: Point;
  radius: number;
}

interface Capsule {
  from: Position;
  /** Without it, a sphere. */
  to?: Position;
  radius: number;
}

interface Box {
  at: Position;
  size: Position;
  rotation?: Rotation;
}

interface NewProp {
  kind: string;
  at: Point;
  scale?: number;
  rotation?: Rotation;
  variant?: number;
}

/** Of a structure or a marker: as a world gives it, or the number that it was added with. */
type Id = string | number;

/** One change to a world. It is plain JSON, so the same edits serve every engine and the command. */
export type Edit =
  | { crater: Brush & { depth?: number; rim?: number; scorch?: number } }
  | { raise: Brush & { height: number } }
  | { lower: Brush & { depth: number } }
  | { smooth: Brush & { strength?: number } }
  | { flatten: Brush & { height?: number; strength?: number } }
  | { stamp: { at: Point; size: number; height: number; angle?: number; picture: { size: Point; values: readonly number[] } } }
  | { paint: Brush & { colour: string | null; strength?: number } }
  | { paint_material: Brush & { material: string | null; strength?: number } }
  | {
      level: {
        points: readonly Point[];
        width?: number;
        polygon?: boolean;
        height?: number;
        end_height?: number;
        edge?: number;
        material?: string;
        keep_props?: boolean;
      };
    }
  | { cut_hole: Brush }
  | { close_hole: Brush }
  | { dig: Capsule }
  | { fill: Capsule & { material?: string } }
  | { dig_box: Box }
  | { fill_box: Box & { material?: string } }
  | { smooth_volume: { at: Position; radius: number; strength?: number } }
  | { pour: { at: Point; volume: number } }
  | { flow: { seconds: number } }
  | { add_prop: NewProp }
  | { add_numbered_prop: { prop: NewProp; number: number } }
  | { remove_prop: string }
  | { restore_prop: string }
  | { add_model: { name: string; model: Model } }
  | {
      add_structure: {
        model: string;
        position: Position;
        rotation?: Rotation;
        scale?: Position;
        walkable?: boolean;
        id?: Id;
      };
    }
  | { move_structure: { id: Id; position: Position; rotation?: Rotation } }
  | { remove_structure: Id }
  | { add_link: { from: Position; to: Position; both_ways?: boolean; kind?: string; cost?: number; open_to?: number; id?: Id } }
  | { add_door: { position: Position; size: Position; angle?: number; open_to?: number; id?: Id } }
  | { add_zone: { name: string; points: readonly Point[]; heights?: Point; id?: Id } }
  | { set_open: { marker: Id; open_to: number } }
  | { remove_marker: Id }
  | { attach: { to: Anchor; data: readonly number[] | null } };
