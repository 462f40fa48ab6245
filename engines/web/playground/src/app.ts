// What is open, and which scene shows it.

import { type Preset, World } from "terrane";
import { watchPointers } from "./input.js";
import { Keeper, saveName } from "./keeper.js";
import { Land } from "./land/land.js";
import { type Link, writeLink } from "./link.js";
import type { Opened } from "./opening.js";
import { byId, notify, progress, report } from "./page.js";
import { seedOf, withSeed } from "./recipe-text.js";
import type { Scene, Showing } from "./scene.js";

/** In milliseconds: how often the address follows the camera. Browsers refuse to be asked much more often. */
const LINK_INTERVAL = 1000;

/** The library's advice names the command's flags. */
function withoutFlags(advice: string): string {
  const controls: Record<string, string> = { as: "Files > Read as:", spacing: "Files > Pixel size" };
  return advice.replace(
    /--([a-z-]+)(?: [A-Z,]+\b)?/g,
    (_, flag: string) => controls[flag] ?? `the recipe's ${flag.replaceAll("-", "_")}`,
  );
}

export class App {
  readonly presets: readonly Preset[];
  /** `undefined` if there is no WebGL2. */
  readonly land: Land | undefined;
  opened: Opened | undefined;
  scene: Scene | undefined;
  /** It is called once something else is open. */
  onOpened: (opened: Opened, isRevision: boolean) => void = () => {};
  /** The link to what each mode last had open. */
  readonly lastLinks: { land?: Link; side?: Link } = {};

  #side: Scene | undefined;
  #keeper: Keeper | undefined;
  /** Only the last request counts. */
  #requests = 0;
  #ended = 0;
  #linkedAt = 0;
  /** The address that it last wrote or found right. */
  #written: string | undefined;
  #isNewEntry = false;

  constructor(presets: readonly Preset[]) {
    this.presets = presets;
    this.land = Land.create();
    if (this.land) watchPointers(this.land);
  }

  get isSide(): boolean {
    return this.opened !== undefined && !(this.opened.ground instanceof World);
  }

  /** The preset that a recipe is, but perhaps for its seed. */
  presetOf(recipe: string): Preset | undefined {
    const seed = seedOf(recipe);
    return this.presets.find((own) => /^\d{1,20}$/.test(seed) && withSeed(own.recipe, seed) === recipe);
  }

  /** If it fails, what was open stays, and `fail` is told why. */
  async open(request: () => Promise<Opened>, showing: Showing = {}, fail: (error: unknown) => unknown = report): Promise<void> {
    const number = ++this.#requests;
    progress("open", "Opening");
    try {
      await this.keep(true);
      const opened = await request();
      const scene = opened.ground instanceof World ? this.land : await this.#loadSide();
      if (number === this.#requests) this.#show(opened, scene, showing);
    } catch (error) {
      if (number === this.#requests) await fail(error);
    } finally {
      if (number === this.#requests) {
        this.#ended = number;
        progress("open");
        if (this.opened) void this.updateAddress();
      }
    }
  }

  /** Its physics is a download of its own. */
  async #loadSide(): Promise<Scene> {
    const { Side } = await import("./side/side.js");
    this.#side ??= new Side();
    watchPointers(this.#side);
    return this.#side;
  }

  #show(opened: Opened, scene: Scene | undefined, showing: Showing): void {
    const { ground, recipe } = opened;
    const [isSide, isRevision] = [!(ground instanceof World), scene === this.scene && (showing.isRevision ?? false)];
    if (!isRevision) void this.keep(true);
    if (!isRevision && this.opened) byId("notices").replaceChildren();
    // The back button then returns to the last one. An address that its user has changed is already a new entry.
    this.#isNewEntry ||= !isRevision && location.hash === this.#written;
    if (this.opened) this.lastLinks[this.isSide ? "side" : "land"] = this.link;
    byId("land").hidden = isSide;
    byId("side").hidden = !isSide;
    byId("no-webgl").hidden = scene !== undefined;
    document.body.classList.toggle("is-side", isSide);
    progress("view");
    const preset = showing.preset ?? this.presets.find((own) => own.recipe === recipe)?.name;
    scene?.show(ground, { ...showing, preset, isRevision });
    this.opened = opened;
    this.scene = scene;
    this.#keeper = new Keeper(opened, scene?.revision ?? 0);
    if (ground instanceof World && !isRevision)
      for (const line of [...ground.assumptions, ...ground.warnings]) notify(withoutFlags(line));
    this.onOpened(opened, isRevision);
  }

  /** Saves what has changed: at once, or now and then. */
  async keep(isUrgent: boolean): Promise<void> {
    if (this.scene) await this.#keeper?.follow(this.scene.revision, isUrgent);
  }

  get link(): Link {
    const [{ recipe = "", files = {}, name }, camera] = [this.opened ?? ({} as Partial<Opened>), this.scene?.camera];
    // A link cannot hold files. It names their save, and that of a dropped save, which only this browser has.
    if (!recipe || Object.keys(files).length > 0) return { save: name, camera };
    const [preset, save] = [this.presetOf(recipe), name === saveName(recipe, {}) ? undefined : name];
    return preset ? { preset: preset.name, seed: seedOf(recipe), save, camera } : { recipe, save, camera };
  }

  async updateAddress(): Promise<void> {
    const [before, hash] = [location.hash, await writeLink(this.link)];
    // One that has been pasted in is about to be opened.
    if (before !== location.hash || this.#ended !== this.#requests) return;
    if (hash !== before) history[this.#isNewEntry ? "pushState" : "replaceState"](null, "", hash);
    this.#written = hash;
    this.#isNewEntry = false;
  }

  frame(seconds: number): void {
    this.scene?.frame(seconds);
    void this.keep(false);
    if (!this.opened || performance.now() - this.#linkedAt < LINK_INTERVAL) return;
    this.#linkedAt = performance.now();
    void this.updateAddress();
  }
}
