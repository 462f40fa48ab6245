// Keeps each world's edits in this browser, under a name that follows from its recipe and its files.

import { listSaves, removeSave, World } from "terrane";
import type { Opened } from "./opening.js";
import { byId, report } from "./page.js";
import { seedOf } from "./recipe-text.js";
import type { Ground } from "./scene.js";

const PREFIX = "playground ";
const MAX_SAVES = 12;
/** In milliseconds: the least time between two saves, while water or a held tool keeps changing the ground. */
const INTERVAL = 2000;
const RECIPE_KEY = "playground recipe";

export type Files = Record<string, Uint8Array>;

export function label(recipe: string, files: Files): string {
  return Object.keys(files)[0] ?? `${/^# (\w+)/.exec(recipe)?.[1] ?? "Recipe"}, seed ${seedOf(recipe)}`;
}

/** A title to show, and then a hash: FNV-1a, twice over. `edits` tells apart worlds of one recipe. */
export function saveName(recipe: string, files: Files, edits = "", title = label(recipe, files)): string {
  let [first, second] = [0x811c9dc5, 0x1234567];
  for (const bytes of [new TextEncoder().encode(recipe + edits), ...Object.values(files)]) {
    for (const byte of bytes) {
      first = Math.imul(first ^ byte, 0x01000193);
      second = Math.imul(second ^ byte, 0x5bd1e995) ^ (first >>> 15);
    }
  }
  return `${PREFIX}${title.slice(0, 50)} ${(first >>> 0).toString(36)}${(second >>> 0).toString(36)}`;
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
  #opened: Opened;
  /** The revision that it was opened at, and the one that needs no saving. */
  #first: number;
  #kept: number | undefined;
  #keptAt = Number.NEGATIVE_INFINITY;
  #writing: Promise<void> | undefined;

  constructor(opened: Opened, revision: number) {
    this.#opened = opened;
    this.#first = revision;
    this.#kept = opened.isUnsaved ? undefined : revision;
    opened.ground.setData(RECIPE_KEY, new TextEncoder().encode(opened.recipe));
    byId("saved").textContent = "";
  }

  /** Saves if there is anything new. Unless it is `urgent`, it waits for its interval. */
  follow(revision: number, isUrgent = false): Promise<void> | undefined {
    if (revision === this.#kept) return this.#writing;
    byId("saved").textContent = "Not saved yet";
    if (!isUrgent && (this.#writing || performance.now() - this.#keptAt < INTERVAL)) return this.#writing;
    this.#kept = revision;
    this.#writing = this.#write(revision)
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

  async #write(revision: number): Promise<void> {
    const { ground, name, isScratch, replaces } = this.#opened;
    await ground.saveAs(name);
    byId("saved").textContent = "Saved in this browser";
    // A world that nobody has changed takes the place of the last such one, so that it pushes out no edits.
    const key = `${PREFIX}scratch ${ground instanceof World ? "land" : "side"}`;
    const [lastScratch, isUnchanged] = [localStorage.getItem(key), isScratch && revision === this.#first];
    if (isUnchanged) localStorage.setItem(key, name);
    else if (lastScratch === name) localStorage.removeItem(key);
    const others = (await savedNames()).filter((own) => own !== name);
    const kept = others.filter((own) => own !== replaces && !(isUnchanged && own === lastScratch)).slice(0, MAX_SAVES - 1);
    await Promise.all(others.filter((own) => !kept.includes(own)).map(removeSave));
  }
}
