import type { Change } from "./changes.js";
import { alive, TerraneError } from "./errors.js";
import type { Area, Position } from "./types.js";
import { Feed } from "./workers/feed.js";
import type { World } from "./world.js";

/** Distances are in metres. The manual's page on streaming has the defaults. */
export interface StreamOptions {
  /** Whether to build in a worker, which is the default. If not, or if there can be none, `update` builds within its budget. */
  worker?: boolean;
  /** How far each level of detail reaches. */
  lodDistances?: readonly number[];
  /** Multiplies those. */
  detail?: number;
  /** In pixels, at `focalLength`. Level ground then gets fewer triangles. */
  screenError?: number;
  focalLength?: number;
  viewRange?: number;
  /** Shows only this. */
  area?: Area;
  cacheBytes?: number;
  morph?: boolean;
  /** How far colliders reach, as a share of the finest level's distance, and in seconds of a body's travel. */
  collisionReach?: number;
  lookAhead?: number;
  /** Multiplies the props' draw distances. With 0 there are none. */
  propDetail?: number;
  propBytes?: number;
  siteRange?: number;
  structureRange?: number;
  /** Whether to send tunnels, arches and caves. */
  volumes?: boolean;
}

export interface StreamStats {
  chunksShown: number;
  chunksQueued: number;
  meshBytes: number;
}

interface Observer {
  id: number;
  kind: "camera" | "body";
  position: Position;
  velocity: Position;
}

/** In milliseconds: the work between two turns of the event loop while loading. */
export const LOADING_SLICE = 12;
const MAX_COORDINATE = 1e10;
const MAX_OBSERVERS = 4096;

/** A worker could refuse it only later. */
export function checked(noun: string, given: Position): Position {
  if (given.length !== 3 || !given.every((part) => typeof part === "number" && Math.abs(part) <= MAX_COORDINATE)) {
    throw new TerraneError("argument", `the ${noun} is [${given}]; use three numbers within 1e10`);
  }
  return [...given];
}

export function checkBudget(budget: number): void {
  if (!(budget >= 0)) throw new TerraneError("argument", `the budget is ${budget}; use 0 or more milliseconds`);
}

/** Keeps the right chunks, props and colliders around its observers, and says what has changed. */
export class Stream {
  readonly world: World;
  #feed: Feed<Change, StreamStats> | undefined;
  #observers = new Map<number, Observer>();
  #added = 0;
  #stitches: Uint16Array[];

  constructor(world: World, { worker = true, ...settings }: StreamOptions = {}) {
    // A worker could refuse its settings only later.
    new world.engine.RawStream(world.raw, settings).free();
    const job = { kind: "stream", settings } as const;
    this.world = world;
    this.#stitches = world.engine.stitches();
    this.#feed = new Feed(world, { remote: job, local: job }, worker);
  }

  /** Starts loading meshes and props around a position. Gives the observer's id. */
  addCamera(position: Position): number {
    return this.#add("camera", position);
  }

  /** Starts loading colliders around a position. Gives the observer's id. */
  addBody(position: Position): number {
    return this.#add("body", position);
  }

  #add(kind: Observer["kind"], position: Position): number {
    if (this.#observers.size >= MAX_OBSERVERS) {
      throw new TerraneError("limit", `a stream is past the limit of ${MAX_OBSERVERS} observers`);
    }
    const id = ++this.#added;
    this.#observers.set(id, { id, kind, position: checked("position", position), velocity: [0, 0, 0] });
    return id;
  }

  /** A body's `velocity`, in metres a second, has its ground loaded ahead of it. */
  moveObserver(observer: number, position: Position, velocity: Position = [0, 0, 0]): void {
    const known = this.#find(observer);
    this.#observers.set(observer, { ...known, position: checked("position", position), velocity: checked("velocity", velocity) });
  }

  removeObserver(observer: number): void {
    this.#observers.delete(this.#find(observer).id);
  }

  #find(id: number): Observer {
    const known = this.#observers.get(id);
    if (!known) throw new TerraneError("staleId", `this stream has no observer ${id}`);
    return known;
  }

  get #following(): Feed<Change, StreamStats> {
    const feed = alive(this.#feed, "stream");
    feed.follow([...this.#observers.values()]);
    return feed;
  }

  /**
   * Yields a frame's changes. The time that your loop spends on them counts against `budget`, which is in
   * milliseconds. After the last, the shown chunks are one surface. With no worker, `Infinity` waits for everything.
   */
  *update(budget = 2): Generator<Change, void, undefined> {
    checkBudget(budget);
    const [feed, started] = [this.#following, performance.now()];
    let isFirst = true;
    feed.advance(budget);
    for (const change of feed.take(() => isFirst || performance.now() - started < 0.8 * budget)) {
      isFirst = false;
      const stitch: unknown = "indices" in change && change.indices;
      yield typeof stitch === "number" ? ({ ...change, indices: this.#stitches[stitch] } as Change) : change;
    }
  }

  /** Yields changes until the host has all that the observers want. It never blocks for long. */
  async *load(): AsyncGenerator<Change, void, undefined> {
    for (yield* this.update(LOADING_SLICE); !this.isComplete; yield* this.update(LOADING_SLICE)) {
      await this.#following.wait();
    }
  }

  /** Whether the host has all that the observers want, edits included. */
  get isComplete(): boolean {
    return this.#following.isComplete;
  }

  /** `false` if it builds on this thread. */
  get hasWorker(): boolean {
    return alive(this.#feed, "stream").hasWorker;
  }

  stats(): StreamStats {
    return alive(this.#feed, "stream").status ?? { chunksShown: 0, chunksQueued: 0, meshBytes: 0 };
  }

  /** Ends its worker. */
  dispose(): void {
    this.#feed?.dispose();
    this.#feed = undefined;
  }
}
