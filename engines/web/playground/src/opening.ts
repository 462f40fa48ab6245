// From a recipe, a save or dropped files to ground that can be shown.

import { isSideView, readSave, SideTerrain, World } from "terrane";
import { type Files, savedNames, saveName, typedRecipe } from "./keeper.js";
import { progress } from "./page.js";
import type { Ground } from "./scene.js";

export interface Opened {
  ground: Ground;
  /** Empty for a sprite. */
  recipe: string;
  files: Files;
  /** Of its save in this browser. */
  name: string;
  /** Whether it has anything that its recipe and that save lack. */
  isUnsaved: boolean;
  /** The save that it has taken the edits of. */
  replaces?: string;
}

const onProgress = (fraction: number): void => progress("open", "Eroding the land", fraction);
const SIDECAR = /\.(hdr|prj|tfw|pgw|jgw|wld|aux\.xml|msk)$/i;

function described(ground: Ground, recipe: string | undefined, name?: string): Opened {
  const files = ground instanceof World ? ground.files() : {};
  const text = recipe ?? typedRecipe(ground) ?? (ground instanceof World ? ground.recipe() : "");
  // The edits that a file brings are part of its name, so that it never takes the place of other edits.
  return { ground, recipe: text, files, name: name ?? saveName(text + ground.hash(), files), isUnsaved: name === undefined };
}

export async function openSave(name: string): Promise<Opened> {
  const bytes = await readSave(name);
  return described(await ((await isSideView(bytes)) ? SideTerrain : World).open(bytes), undefined, name);
}

/** With the edits of `before`, or else with those that this browser has kept for it. */
export async function openRecipe(recipe: string, files: Files = {}, before?: Opened): Promise<Opened> {
  const name = saveName(recipe, files);
  const edited = before?.ground instanceof World && before.ground.editedAreas().length > 0 ? before.ground : undefined;
  if (!edited && (await savedNames()).includes(name)) return openSave(name);
  const isSide = await isSideView(new TextEncoder().encode(recipe), { name: "recipe.toml" });
  const ground = await (isSide ? SideTerrain.fromRecipe(recipe) : World.fromRecipe(recipe, { files, onProgress }));
  const isCarried = ground instanceof World && edited?.spacing === ground.spacing;
  if (isCarried) ground.takeOverFrom(edited);
  const hasFiles = Object.keys(files).length > 0;
  const replaces = isCarried || (hasFiles && !edited) ? before?.name : undefined;
  return { ground, recipe, files, name, isUnsaved: isCarried || hasFiles, replaces };
}

/** A recipe among them may name the others. A picture is a sprite in side view. */
export async function openFiles(all: File[], inSideView: boolean, like: string): Promise<Opened> {
  const main =
    all.find(({ name }) => /\.(toml|terrane)$/i.test(name)) ?? all.find(({ name }) => !SIDECAR.test(name)) ?? (all[0] as File);
  const files = Object.fromEntries(all.filter((own) => own !== main).map((own) => [own.name, own]));
  const isOwnFormat = /\.(toml|terrane)$/i.test(main.name);
  const isSide = (await isSideView(main)) || (inSideView && !isOwnFormat);
  const options = { files, onProgress, like: isOwnFormat || !like ? undefined : like };
  const ground = await (isSide ? SideTerrain.open(main) : World.open(main, options));
  const typed = /\.toml$/i.test(main.name) ? (await main.text()).replaceAll("\r", "") : undefined;
  // Text in UTF-16 reads as nulls, and the library's own wording of the recipe then stands in.
  const opened = described(ground, typed?.includes("\0") ? undefined : typed);
  return (await savedNames()).includes(opened.name) && !isOwnFormat ? openSave(opened.name) : opened;
}
