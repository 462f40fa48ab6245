import { type Binary, bytes, optional, text } from "./arguments.js";
import type { Edit } from "./edits.js";
import { type Build, converter, type Engine, memoryBytes, type Raw } from "./engine.js";
import { alive, TerraneError } from "./errors.js";
import type { OnProgress } from "./preload.js";
import { gather, isRecipe, openAlone, type Source, type SourceOptions, survey } from "./sources.js";
import { Slot } from "./storage.js";
import type { StreamOptions } from "./stream.js";
import type {
  Anchor,
  Area,
  EditReport,
  Features,
  Ground,
  GroundMap,
  Hit,
  Marker,
  Material,
  Patch,
  Point,
  Position,
  Prop,
  PropKind,
  Site,
  SiteRoad,
  Structure,
} from "./types.js";
import { runErrand } from "./workers/errand.js";

/** Each value that is set overrides the recipe's. Those from `heightRange` to `like` are for elevation data. */
export interface OpenOptions extends SourceOptions {
  seed?: number | bigint;
  /** The metres between samples. */
  spacing?: number;
  /** The heights of 0 and of full scale. */
  heightRange?: readonly [number, number];
  readAs?: "heightmap" | "picture" | "terrain-rgb" | "terrarium" | "walkable";
  smooth?: boolean;
  rawSize?: readonly [number, number];
  rawOrder?: "little" | "big";
  rawType?: "u8" | "u16" | "i16" | "u24" | "u32" | "i32" | "f32" | "f64";
  rawChannels?: number;
  channel?: string;
  nodata?: number;
  heightScale?: number;
  /** A preset of generator 2, whose detail, water, materials and props the data gets. */
  like?: string;
  /** Caps in bytes. */
  memory?: { edits?: number; undo?: number; ground?: number; plans?: number; data?: number; volumes?: number };
  /** Follows simulated erosion, which takes seconds. Other worlds open at once. */
  onProgress?: OnProgress;
}

export interface WorldStats {
  undoSteps: number;
  redoSteps: number;
  editBytes: number;
  undoBytes: number;
  groundBytes: number;
  planBytes: number;
  volumeBytes: number;
  /** All that its WebAssembly instance has taken. */
  memoryBytes: number;
}

type Facts = Pick<
  World,
  | "seed"
  | "spacing"
  | "bounds"
  | "seaLevel"
  | "biomes"
  | "materials"
  | "undergroundMaterials"
  | "propKinds"
  | "warnings"
  | "assumptions"
>;

/**
 * The ground of a recipe, and the edits made to it. Queries and edits work anywhere, loaded or not, and at once.
 * Those that give `null` do so outside a bounded world and in a hole.
 */
export class World {
  readonly seed: bigint;
  readonly spacing: number;
  /** `null` if it is endless. */
  readonly bounds: Area | null;
  readonly seaLevel: number | null;
  readonly biomes: readonly string[];
  readonly materials: readonly Material[];
  /** What can be dug and filled: `materials`, and then `dirt` and `rock` if those lack them. */
  readonly undergroundMaterials: readonly Material[];
  readonly propKinds: readonly PropKind[];
  /** What looked wrong in its files, and what was assumed about them. */
  readonly warnings: readonly string[];
  readonly assumptions: readonly string[];
  /** @internal */
  readonly build: Build;

  #held: { engine: Engine; raw: Raw.RawWorld } | undefined;
  #slot = new Slot();
  #dataChanges = 0;
  /** The count of changes that its save holds. */
  #saved: number;

  private constructor(build: Build, engine: Engine, raw: Raw.RawWorld) {
    this.build = build;
    this.#held = { engine, raw };
    this.#saved = raw.revision();
    const facts: Facts = raw.facts();
    this.seed = facts.seed;
    this.spacing = facts.spacing;
    this.bounds = facts.bounds;
    this.seaLevel = facts.seaLevel;
    this.biomes = facts.biomes;
    this.materials = facts.materials;
    this.undergroundMaterials = facts.undergroundMaterials;
    this.propKinds = facts.propKinds;
    this.warnings = facts.warnings;
    this.assumptions = facts.assumptions;
  }

  /** Opens a preset by its name, or the bytes of a recipe, a picture, elevation data or a save. */
  static async open(source: Source, options: OpenOptions = {}): Promise<World> {
    const { name: _name, files: _files, onProgress, ...settings } = options;
    const { name, files } = await gather(source, options);
    const open =
      (build: Build) =>
      async (engine: Engine): Promise<World> => {
        const { isSideView, isSimulated, namesFiles } = survey(engine, { name, files });
        if (isSideView) throw new TerraneError("argument", `\`${name}\` is a side view; open it with \`SideTerrain\``);
        if (namesFiles && build === "core") return openAlone("full", name, open("full"), onProgress);
        // A copy holds its simulated erosion, so a worker can do that part.
        const packed = isSimulated ? await runErrand(build, { kind: "open", name, files, settings }, onProgress) : null;
        const raw = packed
          ? engine.RawWorld.unpack(packed, { memory: settings.memory })
          : new engine.RawWorld(name, files, settings);
        return new World(build, engine, raw);
      };
    const build = files.size === 0 || (files.size === 1 && isRecipe(name)) ? "core" : "full";
    return openAlone(build, name, open(build), onProgress);
  }

  /** Opens the text of a recipe. */
  static async fromRecipe(recipe: string, options: OpenOptions = {}): Promise<World> {
    return World.open(new TextEncoder().encode(text("the recipe", recipe)), { name: "recipe.toml", ...options });
  }

  /** Opens a save that this browser keeps. */
  static async load(name: string, options: Pick<OpenOptions, "memory"> = {}): Promise<World> {
    const slot = new Slot();
    const world = await World.open(await slot.read(name), { ...options, name: `${name}.terrane` });
    world.#slot = slot;
    return world;
  }

  /** @internal */
  get raw(): Raw.RawWorld {
    return alive(this.#held, "world").raw;
  }

  /** @internal */
  get engine(): Engine {
    return alive(this.#held, "world").engine;
  }

  /** Its recipe in full, with no preset left to expand. */
  recipe(): string {
    return this.raw.recipe();
  }

  /** The files that it was made from, by the names that its recipe has for them. */
  files(): Record<string, Uint8Array> {
    return Object.fromEntries(this.raw.sources());
  }

  stats(): WorldStats {
    return { ...this.raw.stats(), memoryBytes: memoryBytes(this.engine) };
  }

  /** A good place for a player to start. */
  start(): Point {
    return this.raw.start();
  }

  /** Of the top of the ground. */
  height(point: Point): number | null {
    if (point.length !== 2) throw new TerraneError("argument", `the point is [${point}]; use [x, z]`);
    return this.raw.height(point[0], point[1]) ?? null;
  }

  ground(point: Point): Ground | null {
    return this.raw.ground(point);
  }

  /** 0 where it is dry. */
  waterDepth(point: Point): number {
    return this.raw.water_depth(point);
  }

  /** The height of the water's surface; `null` where it is dry. */
  waterLevel(point: Point): number | null {
    return this.raw.water_level(point);
  }

  /** The water's current along x and z, in metres a second. */
  flow(point: Point): Point {
    return this.raw.flow(point);
  }

  isSolid(position: Position): boolean {
    return this.raw.is_solid(position);
  }

  /** The height of the first ground under a position, which may be in a tunnel. */
  floor(position: Position): number | null {
    return this.raw.floor(position);
  }

  /** `null` in the air. */
  materialAt(position: Position): string | null {
    return this.raw.material_at(position);
  }

  raycast(
    origin: Position,
    direction: Position,
    length: number,
    options: { hitsProps?: boolean; hitsStructures?: boolean } = {},
  ): Hit | null {
    return this.raw.raycast(origin, direction, length, options);
  }

  lineOfSight(from: Position, to: Position): boolean {
    return this.raw.line_of_sight(from, to);
  }

  /** Samples of an area, about `step` metres apart. */
  patch(area: Area, step: number): Patch {
    return this.raw.patch(area, step);
  }

  /** A picture from above, with `pixels` along its longer side. */
  map(
    area: Area,
    pixels: number,
    options: { colours?: "natural" | "biomes"; relief?: boolean; water?: boolean; props?: boolean; seamless?: boolean } = {},
  ): GroundMap {
    return this.raw.map(area, pixels, options);
  }

  props(area: Area, kind?: string): Prop[] {
    return this.raw.props(area, optional(text, "the kind", kind));
  }

  nearestProp(point: Point, reach: number, kind?: string): Prop | null {
    return this.raw.nearest_prop(point, reach, optional(text, "the kind", kind));
  }

  prop(id: string): Prop | null {
    return this.raw.prop(id);
  }

  /** A plain model of a kind of prop: three positions and one sRGB colour for each triangle. */
  propMesh(kind: string, variant = 0): { positions: Float32Array; colours: Uint8Array } | null {
    return this.raw.prop_mesh(text("the kind", kind), variant);
  }

  /** The rivers, lakes, sites, roads and caves that touch an area. */
  features(area: Area): Features {
    return this.raw.features(area);
  }

  sites(area: Area, kind?: string): Site[] {
    return this.raw.sites(area, optional(text, "the kind", kind));
  }

  site(id: string): Site | null {
    return this.raw.site(text("the site's id", id));
  }

  /** The roads between sites that touch an area, whole and with their bridges. */
  siteRoads(area: Area): SiteRoad[] {
    return this.raw.site_roads(area);
  }

  nearestSite(point: Point, reach: number, kind?: string): Site | null {
    return this.raw.nearest_site(point, reach, optional(text, "the kind", kind));
  }

  structures(area: Area): Structure[] {
    return this.raw.structures(area);
  }

  structure(id: string): Structure | null {
    return this.raw.structure(id);
  }

  /** Those that `add_structure` takes. `box` is always among them. */
  modelNames(): string[] {
    return this.raw.model_names();
  }

  /** The mesh of a structure, with an sRGB colour for each triangle if it has any. */
  structureMesh(id: string): { vertices: Float32Array; triangles: Uint32Array; colours: Uint8Array } {
    return this.raw.structure_mesh(id);
  }

  markers(area: Area): Marker[] {
    return this.raw.markers(area);
  }

  marker(id: string): Marker | null {
    return this.raw.marker(id);
  }

  attached(anchor: Anchor): Uint8Array | null {
    return this.raw.attached(anchor);
  }

  /** Whatever in an area has bytes attached. */
  anchors(area: Area): Anchor[] {
    return this.raw.anchors(area);
  }

  /** Changes its meshes, colliders, props, navmesh and next save. */
  apply(edit: Edit): EditReport {
    return this.raw.apply(edit);
  }

  /** Takes back the last edit. Says whether there was one. */
  undo(): boolean {
    return this.raw.undo();
  }

  redo(): boolean {
    return this.raw.redo();
  }

  /** Like `apply`, and the edit also joins a history of the player's own. */
  applyAs(player: number, edit: Edit): EditReport {
    return this.raw.apply_as(player, edit);
  }

  /** Takes back a player's last edit, if there is one. Send the others the `region` of the report's `area`. */
  undoAs(player: number): EditReport | null {
    return this.raw.undo_as(player);
  }

  redoAs(player: number): EditReport | null {
    return this.raw.redo_as(player);
  }

  /** Rises with each change to the ground, its props, its water or what is built on it. */
  get revision(): number {
    return this.raw.revision();
  }

  /** Of its recipe, files and edits, in 16 hexadecimal digits. It is the same on every platform. */
  hash(): string {
    return this.raw.hash();
  }

  editedAreas(): Area[] {
    return this.raw.edited_areas();
  }

  /** The edits of an area as bytes, for `applyRegion` on another machine. */
  region(area: Area): Uint8Array {
    return this.raw.region(area);
  }

  regionHash(area: Area): string {
    return this.raw.region_hash(area);
  }

  /** Gives the area that changed. */
  applyRegion(region: Binary): Area | null {
    return this.raw.apply_region(bytes("the region", region));
  }

  /** Takes the edits and data of a world of the same spacing, in place of its own. They ride on this one's ground, and have no undo history. */
  takeOverFrom(old: World): void {
    this.raw.take_over_from(old.raw.pack());
    this.#dataChanges++;
  }

  /** Stores the game's own bytes, to be saved with the edits. `null` removes the key. */
  setData(key: string, value: Binary | null): void {
    this.raw.set_data(text("the key", key), optional(bytes, "the value", value));
    this.#dataChanges++;
  }

  data(key: string): Uint8Array | null {
    return this.raw.data(text("the key", key)) ?? null;
  }

  dataKeys(): string[] {
    return this.raw.data_keys();
  }

  /** A whole `.terrane` file of the world as it is now. */
  async toBytes(): Promise<Uint8Array<ArrayBuffer>> {
    const packed = this.raw.pack();
    return (await converter()).to_save(packed) as Uint8Array<ArrayBuffer>;
  }

  /** Keeps the world as it is now in this browser, in place of any save of that name. */
  saveAs(name: string): Promise<void> {
    return this.#write(name);
  }

  /** Saves it again. If another tab has written that save meanwhile, it fails with the kind `conflict`. */
  save(): Promise<void> {
    return this.#write();
  }

  async #write(name?: string): Promise<void> {
    const changes = this.revision + this.#dataChanges;
    await this.#slot.write(this.toBytes(), name);
    this.#saved = changes;
  }

  /** Whether it has changed since it was opened, or last saved in this browser. */
  get hasUnsavedChanges(): boolean {
    return this.revision + this.#dataChanges !== this.#saved;
  }

  /** A binary glTF file of the ground, water and props that a camera would see from `eye`. A worker builds it. */
  async toGlb(eye: Position, options: StreamOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    const { worker: _worker, ...settings } = options;
    const errand = { kind: "glb", packed: this.raw.pack(), eye, settings } as const;
    return runErrand("full", errand);
  }

  /** Lets its memory go, once its streams, navmeshes and terrains are disposed of too. */
  dispose(): void {
    this.#held = undefined;
  }
}
