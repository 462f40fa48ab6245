// Keeps each world's edits in this browser, under a name that follows from its recipe and its files.

import { listSaves, removeSave } from "terrane";
import { byId, report } from "./page.js";
import { seedOf } from "./recipe-text.js";
import type { Ground } from "./scene.js";

const PREFIX = "playground ";
const MAX_SAVES = 12;
/** In milliseconds: the least time between two saves, while water or a held tool keeps changing the ground. */
const INTERVAL = 2000;
const RECIPE_KEY = "playground recipe";

export type Files = Record<string, Uint8Array>;

/** A label to show, and then a hash: FNV-1a, twice over. `edits` tells apart worlds of one recipe. */
export function saveName(recipe: string, files: Files, edits = "", given?: string): string {
  const label = given ?? Object.keys(files)[0] ?? `${/^# (\w+)/.exec(recipe)?.[1] ?? "Recipe"}, seed ${seedOf(recipe)}`;
  let [first, second] = [0x811c9dc5, 0x1234567];
  for (const bytes of [new TextEncoder().encode(recipe + edits), ...Object.values(files)]) {
    for (const byte of bytes) {
      first = Math.imul(first ^ byte, 0x01000193);
      second = Math.imul(second ^ byte, 0x5bd1e995) ^ (first >>> 15);
    }
  }
  return `${PREFIX}${label.slice(0, 40)} ${(first >>> 0).toString(36)}${(second >>> 0).toString(36)}`;
}

/** Newest first. A browser that keeps nothing has none. */
export async function savedWorlds(): Promise<{ name: string; label: string; savedAt: Date }[]> {
  const all = (await listSaves().catch(() => [])).filter(({ name }) => name.startsWith(PREFIX));
  const labelled = all.map(({ name, savedAt }) => ({ name, savedAt, label: name.slice(PREFIX.length, name.lastIndexOf(" ")) }));
  return labelled.sort((a, b) => Number(b.savedAt) - Number(a.savedAt));
}

export async function savedNames(): Promise<string[]> {
  return (await savedWorlds()).map(({ name }) => name);
}

/** A save has its recipe in full. This is the text as it was typed, with its comments. */
export function typedRecipe(ground: Ground): string | undefined {
  const bytes = ground.data(RECIPE_KEY);
  return bytes ? new TextDecoder().decode(bytes) : undefined;
}

export class Keeper {
  readonly name: string;
  #ground: Ground;
  /** The revision that needs no saving. */
  #kept: number | undefined;
  #keptAt = Number.NEGATIVE_INFINITY;
  /** The save that this one takes the place of. */
  #replaces: string | undefined;
  #writing: Promise<void> | undefined;

  /** With no `revision`, it is saved even before it changes. */
  constructor(ground: Ground, name: string, recipe: string, revision?: number, replaces?: string) {
    this.name = name;
    this.#ground = ground;
    this.#kept = revision;
    this.#replaces = replaces;
    ground.setData(RECIPE_KEY, new TextEncoder().encode(recipe));
    byId("saved").textContent = "";
  }

  /** Saves if there is anything new. Unless it is `urgent`, it waits for its interval. */
  follow(revision: number, isUrgent = false): Promise<void> | undefined {
    if (revision === this.#kept) return this.#writing;
    byId("saved").textContent = "Not saved yet";
    if (!isUrgent && (this.#writing || performance.now() - this.#keptAt < INTERVAL)) return this.#writing;
    this.#kept = revision;
    this.#writing = this.#write()
      .catch((error: unknown) => {
        this.#kept = undefined;
        report(error);
      })
      .finally(() => {
        this.#writing = undefined;
        this.#keptAt = performance.now();
      });
    return this.#writing;
  }

  async #write(): Promise<void> {
    await this.#ground.saveAs(this.name);
    byId("saved").textContent = "Saved in this browser";
    const others = (await savedNames()).filter((name) => name !== this.name);
    const kept = others.filter((name) => name !== this.#replaces).slice(0, MAX_SAVES - 1);
    await Promise.all(others.filter((name) => !kept.includes(name)).map(removeSave));
  }
}
