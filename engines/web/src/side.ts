import { type Binary, bytes, optional, text } from "./arguments.js";
import type { Raw } from "./engine.js";
import { alive } from "./errors.js";
import type {
  Fragment,
  Placement,
  Pose,
  Region,
  Scorch,
  Shape,
  SideChange,
  SideEdit,
  SideHit,
  SideMesh,
  SideReport,
  Tile,
  Vector2,
} from "./side-types.js";
import { gather, openAlone, type Source, type SourceOptions } from "./sources.js";
import { Slot } from "./storage.js";

export interface SideOptions extends SourceOptions {
  /** For a preset or a recipe. */
  seed?: number | bigint;
  size?: Vector2;
  pixelsPerUnit?: number;
  /** The world's origin, from `[0, 0]` at the bottom left to `[1, 1]`. */
  pivot?: Vector2;
  /** Which pieces stay after a cut. */
  anchoring?: "largest" | "bottom" | "borders" | "everything";
  /** For a sprite: a pixel is ground if its alpha is above this, and its colour is not `key`. */
  alphaThreshold?: number;
  key?: string;
  /** For a sprite: which of `files` is a picture of its materials. */
  materials?: string;
}

/** Ground for games seen from the side: exact to the pixel, with pieces that fall, sand and water. */
export class SideTerrain {
  /** In pixels. */
  readonly size: Vector2;
  readonly pixelsPerUnit: number;
  readonly materials: readonly string[];

  #held: Raw.RawSide | undefined;
  #slot = new Slot();
  #cursors = new WeakMap<object, Raw.RawCursor>();

  private constructor(raw: Raw.RawSide) {
    const facts: Pick<SideTerrain, "size" | "pixelsPerUnit" | "materials"> = raw.facts();
    this.#held = raw;
    this.size = facts.size;
    this.pixelsPerUnit = facts.pixelsPerUnit;
    this.materials = facts.materials;
  }

  /** Opens a preset by its name, or the bytes of a sprite, a recipe or a save. */
  static async open(source: Source, options: SideOptions = {}): Promise<SideTerrain> {
    const { name: _name, files: _files, ...settings } = options;
    const { name, files } = await gather(source, options);
    return openAlone("full", name, (engine) => new SideTerrain(new engine.RawSide(name, files, settings)));
  }

  static async fromRecipe(recipe: string, options: SideOptions = {}): Promise<SideTerrain> {
    return SideTerrain.open(new TextEncoder().encode(text("the recipe", recipe)), { name: "recipe.toml", ...options });
  }

  /** Opens a save that this browser keeps. */
  static async load(name: string): Promise<SideTerrain> {
    const slot = new Slot();
    const terrain = await SideTerrain.open(await slot.read(name), { name: `${name}.terrane` });
    terrain.#slot = slot;
    return terrain;
  }

  get #raw(): Raw.RawSide {
    return alive(this.#held, "terrain");
  }

  toPixels(point: Vector2): Vector2 {
    return this.#raw.to_pixels(point);
  }

  toWorld(pixel: Vector2): Vector2 {
    return this.#raw.to_world(pixel);
  }

  apply(edit: SideEdit): SideReport {
    return this.#raw.apply(edit);
  }

  /** The edits that carve a shape out of the fragments, as they now lie. */
  fragmentCuts(shape: Shape, scorch?: Scorch): SideEdit[] {
    return this.#raw.fragment_cuts(shape, scorch);
  }

  /** Drops each fragment until it rests, and steps until nothing moves. Gives the edits that it applied. */
  settle(): SideEdit[] {
    return this.#raw.settle();
  }

  /** Whether no sand or water would move in a step. */
  get isAtRest(): boolean {
    return this.#raw.is_at_rest();
  }

  /** What has changed since the last call with the same `consumer`, which may be any object. The first names every tile. */
  changes(consumer: object = this): SideChange[] {
    const cursor = this.#cursors.get(consumer) ?? this.#raw.cursor();
    this.#cursors.set(consumer, cursor);
    return this.#raw.changes(cursor);
  }

  /** RGBA, row by row. */
  draw(region: Region = { min: [0, 0], size: this.size }, layer: "solid" | "liquid" | "all" = "all"): Uint8Array<ArrayBuffer> {
    return this.#raw.draw(region, text("the layer", layer));
  }

  /** Its UVs span the whole map. */
  mesh(tile: Tile): SideMesh {
    return this.#raw.mesh(tile);
  }

  /** Lines with the ground on their left, within `tolerance` pixels of exact, as `ColliderDesc.polyline` takes them. */
  outline(tile: Tile, tolerance = 1): Float32Array[] {
    return this.#raw.outline(tile, tolerance);
  }

  /** Loose pixels in flight, to draw as particles. */
  grains(): { positions: Float64Array; colours: Uint8Array } {
    return this.#raw.grains();
  }

  fragment(id: number): Fragment {
    return this.#raw.fragment(id);
  }

  /** Reports where your physics has moved one. */
  moveFragment(id: number, pose: Pose): void {
    this.#raw.move_fragment(id, pose);
  }

  /** For a `merge`. */
  placement(pose: Pose): Placement {
    return this.#raw.placement(pose);
  }

  pixel(at: Vector2): { material: number; colour: readonly [number, number, number, number] } | null {
    return this.#raw.pixel(at);
  }

  /** The pixels of each material in the map. */
  materialCounts(): number[] {
    return this.#raw.material_counts();
  }

  isSolid(point: Vector2): boolean {
    return this.#raw.is_solid(point);
  }

  overlapsCircle(centre: Vector2, radius: number): boolean {
    return this.#raw.overlaps_circle(centre, radius);
  }

  raycast(start: Vector2, direction: Vector2, length: number): SideHit | null {
    return this.#raw.raycast(start, direction, length);
  }

  sweepCircle(start: Vector2, radius: number, direction: Vector2, length: number): SideHit | null {
    return this.#raw.sweep_circle(start, radius, direction, length);
  }

  /** The way out of the ground, averaged over a circle. */
  normal(point: Vector2, radius: number): Vector2 | null {
    return this.#raw.normal(point, radius);
  }

  /** The nearest place where a circle fits. */
  nearestFree(centre: Vector2, radius: number, reach: number): Vector2 | null {
    return this.#raw.nearest_free(centre, radius, reach);
  }

  /** In 16 hexadecimal digits. It is the same on every platform. */
  hash(): string {
    return this.#raw.hash();
  }

  /** Its whole state, for `restore` here or on another machine. */
  snapshot(): Uint8Array {
    return this.#raw.snapshot();
  }

  restore(snapshot: Binary): void {
    this.#raw.restore(bytes("the snapshot", snapshot));
  }

  setData(key: string, value: Binary | null): void {
    this.#raw.set_data(text("the key", key), optional(bytes, "the value", value));
  }

  data(key: string): Uint8Array | null {
    return this.#raw.data(text("the key", key)) ?? null;
  }

  dataKeys(): string[] {
    return this.#raw.data_keys();
  }

  /** A whole `.terrane` file. */
  async toBytes(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#raw.save_bytes() as Uint8Array<ArrayBuffer>;
  }

  /** As `World.saveAs`. */
  saveAs(name: string): Promise<void> {
    return this.#slot.write(this.toBytes(), name);
  }

  /** As `World.save`. */
  save(): Promise<void> {
    return this.#slot.write(this.toBytes());
  }

  dispose(): void {
    this.#held = undefined;
    this.#cursors = new WeakMap();
  }
}
