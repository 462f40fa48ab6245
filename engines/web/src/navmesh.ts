import type { Raw } from "./engine.js";
import { alive } from "./errors.js";
import type { Area, Link, Point, Position } from "./types.js";
import type { World } from "./world.js";

/** `[x, z]` means the ground, and `[x, y, z]` chooses a storey. */
export type Place = Point | Position;

/** Multiplies the cost of a metre: 0.01 to 1000, or `null` for never. */
export type Factor = number | null;

/** Each distinct walker gets tiles of its own. Lengths are in metres. */
export interface Walker {
  radius?: number;
  /** In degrees. */
  maxSlope?: number;
  /** Of water. */
  maxDepth?: number;
  height?: number;
  step?: number;
  /** A bit for each group that it belongs to, for doors and links. */
  groups?: number;
  costs?: {
    materials?: Readonly<Record<string, Factor>>;
    biomes?: Readonly<Record<string, Factor>>;
    zones?: Readonly<Record<string, Factor>>;
    /** Each applies past its angle. */
    slopes?: readonly (readonly [degrees: number, factor: Factor])[];
    road?: Factor;
    water?: Factor;
  };
}

export interface PathOptions {
  walker?: Walker;
  /** How far an end may be moved onto the mesh. */
  snap?: number;
  maxTiles?: number;
  /** Finds only about this many metres of a long route. */
  ahead?: number;
}

export interface Path {
  status: "found" | "unreachable" | "start_off_mesh" | "goal_off_mesh" | "limit_reached" | "partial";
  corners: Position[];
  length: number;
  cost: number;
  approximate: boolean;
  /** The legs that are not walked, each by the corner that it starts at. */
  links: { corner: number; link: Link; reversed: boolean }[];
  /** The rough rest of a partial path. */
  onward: Position[];
}

export type Obstacle =
  | { circle: { centre: Point; radius: number } }
  | { rectangle: { centre: Point; size: Point; angle?: number } }
  | { polygon: { points: readonly Point[] } };

export interface NavmeshOptions {
  cacheBytes?: number;
  searchBytes?: number;
  /** In metres. Longer routes are approximate. */
  exactRange?: number;
}

/** Where walkers can go. Its tiles are built on this thread where they are needed, and again after edits. */
export class Navmesh {
  readonly world: World;
  /** In metres. */
  readonly tileSize: number;
  #raw: Raw.RawNavmesh | undefined;

  constructor(world: World, options: NavmeshOptions = {}) {
    this.world = world;
    this.#raw = new world.engine.RawNavmesh(world.raw, options);
    this.tileSize = this.#raw.tile_size();
  }

  /** @internal */
  get raw(): Raw.RawNavmesh {
    return alive(this.#raw, "navmesh");
  }

  /** Builds the tiles that it needs before it returns. In a frame, request a path instead. */
  findPath(from: Place, to: Place, options: PathOptions = {}): Path {
    return this.raw.find_path(from, to, options);
  }

  /** Gives an id, which `update` lists whenever the path is new. It is kept up to date until it is dropped. */
  requestPath(from: Place, to: Place, options: PathOptions = {}): number {
    return this.raw.request_path(from, to, options);
  }

  /** `null` until it is first found. */
  path(id: number): Path | null {
    return this.raw.path(id);
  }

  dropPath(id: number): void {
    this.raw.drop_path(id);
  }

  /** Works on the requested paths for `budget` milliseconds, and gives the ids of those that are new. */
  update(budget = 1): number[] {
    return this.raw.update(budget);
  }

  /** Gives its id. Obstacles are not saved. */
  addObstacle(obstacle: Obstacle): number {
    return this.raw.add_obstacle(obstacle);
  }

  removeObstacle(id: number): void {
    this.raw.remove_obstacle(id);
  }

  nearestPoint(place: Place, reach: number, walker: Walker = {}): Position | null {
    return this.raw.nearest_point(place, reach, walker);
  }

  /** One that can be walked to from `from`. */
  randomPoint(from: Point, reach: number, seed: number, walker: Walker = {}): Position | null {
    return this.raw.random_point(from, reach, seed, walker);
  }

  /** How far a straight line can be walked; `null` if it starts off the mesh. */
  walkStraight(from: Point, to: Point, walker: Walker = {}): { reached: boolean; end: Position } | null {
    return this.raw.walk_straight(from, to, walker);
  }

  /** The convex polygons of an area. With a `tolerance` in metres, they are cut up until they lie that near the ground. */
  polygons(area: Area, { walker = {}, tolerance }: { walker?: Walker; tolerance?: number } = {}): Position[][] {
    return this.raw.polygons(area, tolerance, walker);
  }

  dispose(): void {
    this.#raw?.free();
    this.#raw = undefined;
  }
}
