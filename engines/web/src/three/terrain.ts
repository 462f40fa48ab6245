import {
  type Camera,
  type Fog,
  Group,
  NoToneMapping,
  type Object3D,
  ReinhardToneMapping,
  Vector3,
  type WebGLRenderer,
} from "three";
import type { SunLight } from "three/addons/lights/SunLight.js";
import { alive, TerraneError } from "../errors.js";
import { checkBudget, checked, LOADING_SLICE, type StreamOptions } from "../stream.js";
import type { Point } from "../types.js";
import { Feed, type Jobs } from "../workers/feed.js";
import type { World } from "../world.js";
import { Daylight } from "./daylight.js";
import type { Weather } from "./globals.js";
import type { Message, Status } from "./messages.js";
import { Pace } from "./pace.js";
import { View } from "./view.js";

export type Quality = "low" | "medium" | "high";

export interface LookOptions extends Pick<StreamOptions, "viewRange" | "area" | "detail" | "screenError" | "propDetail"> {
  /** By default `medium`. */
  quality?: Quality;
  /** Whether blades and flowers grow on turf, which is the default. */
  groundCover?: boolean;
  /** What to draw for the structures that edits add, by their model's name. Each gets a clone. They stay yours to dispose of. */
  models?: Readonly<Record<string, Object3D>>;
}

export interface TerrainOptions extends LookOptions {
  /**
   * 0 to 3: by default 2, or 3 on six cores or more. With 0, or where there can be none, `update` builds within its
   * budget, and leaves out fine shading, distant forests and the shadows of mountains.
   */
  workers?: number;
}

export interface TerrainStats {
  /** On screen, and still wanted. */
  chunks: number;
  chunksQueued: number;
  props: number;
  /** Distant trees, drawn as pictures. */
  impostors: number;
  workers: number;
  /** All that their WebAssembly instances have taken. */
  workerBytes: number;
}

type Part = "ground" | "pages" | "art" | "forest" | "light";

/** What each worker makes, by how many there are. The ground is never kept waiting if it can be helped. */
const SHARES: Part[][][] = [
  [["ground", "art"]],
  [["ground", "pages", "art", "light", "forest"]],
  [
    ["ground", "pages"],
    ["art", "light", "forest"],
  ],
  [["ground", "pages"], ["art", "forest"], ["light"]],
];
const QUALITIES: readonly Quality[] = ["low", "medium", "high"];
/** In metres: how far bridges and placed structures show. */
const STRUCTURE_RANGE = 2000;
/** In milliseconds: the longest that a new view waits to be complete, which under a fast camera it may never be. */
const PATIENCE = 8000;
/** In metres. Workers that make only scenery hear of a camera's moves in steps of this. */
const SCENERY_STEP = 16;

const eye = new Vector3();

/**
 * Draws a world around one camera, with its sky and its sun. Add it to a scene as it is, and call `update` before
 * each frame. Its coordinates are the world's.
 */
export class Terrain extends Group {
  /** Change any of it at any time. */
  readonly weather: Weather = { hour: 15, turn: 0, clouds: 0.4, haze: 1, wind: [3, 1.5] };
  /** Whether it draws the sky, and whether it gives each level of detail a colour. */
  showsSky = true;
  showsLevels = false;

  #renderer: WebGLRenderer;
  #daylight = new Daylight();
  #shares: Part[][];
  #feeds: Feed<Message, Status>[] | undefined;
  #options: LookOptions;
  /** The view that the feeds fill, and the one on screen. They differ while a new one loads. */
  #newest: View;
  #shown: View;
  /** It is kept until its successor has been drawn, so that their shaders need not be compiled again. */
  #retired: View | undefined;
  #startedAt = 0;
  #updatedAt: number | undefined;
  #pace = new Pace();

  /** It turns the renderer's shadows on, and gives it Reinhard's tone mapping if it has none. */
  constructor(world: World, renderer: WebGLRenderer, { workers, ...options }: TerrainOptions = {}) {
    super();
    const count = workers ?? (navigator.hardwareConcurrency >= 6 ? 3 : 2);
    const shares = SHARES[count];
    if (!shares) throw new TerraneError("argument", `\`workers\` is ${count}; use 0, 1, 2 or 3`);
    this.#renderer = renderer;
    this.#shares = shares;
    this.#options = options;
    const { view, jobs } = this.#plan(world, options);
    this.#newest = this.#shown = view;
    this.#feeds = jobs.map((own) => new Feed(world, own, count > 0));
    this.#daylight.setQuality(view.quality);
    this.add(this.#daylight, view);
    renderer.shadowMap.enabled = true;
    if (renderer.toneMapping === NoToneMapping) renderer.toneMapping = ReinhardToneMapping;
  }

  #plan(
    world: World,
    { quality: name = "medium", groundCover = true, models = {}, ...given }: LookOptions,
  ): { view: View; jobs: Jobs[] } {
    const quality = QUALITIES.indexOf(name);
    if (quality < 0) throw new TerraneError("argument", `\`quality\` is \`${name}\`; use ${QUALITIES.join(", ")}`);
    const settings = { ...given, volumes: true, siteRange: STRUCTURE_RANGE, structureRange: STRUCTURE_RANGE };
    const job = (parts: Part[], hasForest: boolean) =>
      ({ kind: "view", settings, look: { quality, hasCover: groundCover, hasForest, parts } }) as const;
    const jobs = this.#shares.map((parts): Jobs => {
      const paced = parts.filter((part) => part === "ground" || part === "art");
      return { remote: job(parts, true), local: paced.length > 0 ? job(paced, false) : null };
    });
    return { view: new View(world, this.#renderer, this.#daylight, settings, quality, models), jobs };
  }

  /** The one that it was last given. */
  get world(): World {
    return this.#newest.world;
  }

  /** In metres: how far it reaches. A camera's `far` should be half as much again. */
  get range(): number {
    return this.#newest.range;
  }

  /** It lights your meshes too. Clear its `castShadow` to do without shadow maps. */
  get sun(): SunLight {
    return this.#daylight.sun;
  }

  /** Make it the scene's, to give your meshes about the same haze. */
  get fog(): Fog {
    return this.#daylight.fog;
  }

  /** Goes over to another world, or to other options. What is on screen stays until the new ground is there. */
  show(world: World, options: LookOptions = {}): void {
    const [feeds, merged] = [alive(this.#feeds, "terrain"), { ...this.#options, ...options }];
    const { view, jobs } = this.#plan(world, merged);
    if (this.#newest !== this.#shown) this.#newest.dispose();
    this.#options = merged;
    this.#newest = view;
    this.#startedAt = performance.now();
    for (const [at, feed] of feeds.entries()) feed.restart(world, jobs[at] as Jobs);
  }

  /**
   * Follows the camera and the world's edits, and uploads what is new for at most `budget` milliseconds. By default
   * that is 2, or 6 with no workers, or a tenth of the last frame if that is more.
   */
  update(camera: Camera, budget?: number): void {
    checkBudget(budget ?? 0);
    const [feeds, view, now] = [alive(this.#feeds, "terrain"), this.#newest, performance.now()];
    const seconds = Math.min((now - (this.#updatedAt ?? now)) / 1000, 1);
    const position = checked("camera's position", camera.getWorldPosition(eye).toArray());
    this.#updatedAt = now;
    this.#retired?.dispose();
    this.#retired = undefined;
    for (const own of new Set([view, this.#shown])) {
      own.follow(eye, feeds[0]?.status?.waterLevel, this.weather, seconds);
      own.sky.visible = this.showsSky;
      Object.assign(own.globals.uniforms.u_shows_levels ?? {}, { value: this.showsLevels });
    }
    const light = Array.from(view.globals.light.subarray(0, 3), (own) => Math.round(own * 200) / 200);
    const roughly = position.map((own) => Math.round(own / SCENERY_STEP) * SCENERY_STEP);
    const usual = feeds[0]?.hasWorker ? 2 : 6;
    this.#pace.start(now, budget ?? Math.max(usual, 100 * seconds));
    for (const [at, feed] of feeds.entries()) {
      feed.follow({ eye: at === 0 ? position : roughly, light });
      feed.advance(this.#pace.left);
    }
    // They take turns to go first, so that none waits for another's backlog.
    for (const feed of this.#pace.inTurn(feeds)) {
      for (const message of feed.take((upload) => this.#pace.allows(upload?.type ?? "commit"))) view.apply(message);
    }
    this.#pace.end();
    if (view !== this.#shown && (feeds.every((feed) => feed.hasCaughtUp) || now - this.#startedAt > PATIENCE)) {
      this.#retired = this.#shown.removeFromParent();
      this.#shown = view;
      this.#daylight.setQuality(view.quality);
      this.add(view);
    }
    this.#daylight.follow(this.#shown.globals);
  }

  /** Updates until `isComplete`, or with `refined` until `isRefined`. For a loading screen, or a teleport. */
  async load(camera: Camera, { refined = false }: { refined?: boolean } = {}): Promise<void> {
    for (this.update(camera, LOADING_SLICE); !(refined ? this.isRefined : this.isComplete); this.update(camera, LOADING_SLICE)) {
      const awaited = alive(this.#feeds, "terrain").filter((feed) => !(refined ? feed.isFinal : feed.isComplete));
      await Promise.race(awaited.map((feed) => feed.wait()));
    }
  }

  /** Whether what is on screen is what it was last given. */
  get isShown(): boolean {
    return this.#shown === this.#newest;
  }

  /** Whether it has the ground, props and textures that the camera and the world's edits call for. */
  get isComplete(): boolean {
    return alive(this.#feeds, "terrain").every((feed) => feed.isComplete);
  }

  /** Whether it has fine shading, distant forests and the shadows of mountains too. */
  get isRefined(): boolean {
    return alive(this.#feeds, "terrain").every((feed) => feed.isFinal);
  }

  /** Of the ground as it is drawn; `null` where there is none yet. Unlike `World.height`, it never has to compute any. */
  heightAt(point: Point): number | null {
    return this.#shown.ground.heightAt(point);
  }

  /** The level of detail that is drawn there, where 0 is the finest. */
  levelAt(point: Point): number | null {
    return this.#shown.ground.levelAt(point);
  }

  stats(): TerrainStats {
    const feeds = alive(this.#feeds, "terrain");
    const { chunks = 0, chunksQueued = 0, props = 0 } = feeds[0]?.status ?? {};
    const [workers, workerBytes] = [
      feeds.filter((feed) => feed.hasWorker).length,
      feeds.reduce((sum, feed) => sum + feed.memoryBytes, 0),
    ];
    return { chunks, chunksQueued, props, impostors: this.#newest.props.impostors, workers, workerBytes };
  }

  /** Ends its workers, and frees all that it has on the GPU. */
  override dispose(): void {
    if (!this.#feeds) return;
    for (const own of new Set([...this.#feeds, this.#newest, this.#shown, this.#retired, this.sun])) own?.dispose();
    this.#feeds = undefined;
    this.removeFromParent();
  }
}
