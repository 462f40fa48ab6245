// From a recipe, a save or dropped files to ground that can be shown.

import { isSideView, type OpenOptions, readSave, SideTerrain, World } from "terrane";
import { type Files, label, savedNames, saveName, typedRecipe } from "./keeper.js";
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
  /** Whether it is only a file that its user has, or the map that painting starts from. One such is kept, to outlast a reload. */
  isScratch?: boolean;
  /** Whether it has taken the edits of a world with another recipe. */
  isCarried?: boolean;
  /** The save of an earlier draft of it. */
  replaces?: string;
}

const onProgress = (fraction: number): void => progress("open", "Eroding the land", fraction);
const OWN_FORMAT = /\.(toml|terrane)$/i;
const PICTURE = /\.(png|jpe?g|webp|gif|bmp|tga)$/i;
const SIDECAR = /\.(hdr|prj|tfw|pgw|jgw|wld|aux\.xml|msk)$/i;

function described(ground: Ground, recipe: string | undefined, from: { save: string } | { file: string }): Opened {
  const files = ground instanceof World ? ground.files() : {};
  const text = recipe ?? typedRecipe(ground) ?? (ground instanceof World ? ground.recipe() : "");
  // The edits that a file brings are part of its name, so that it never takes the place of other edits.
  const name = "save" in from ? from.save : saveName(text, files, ground.hash(), from.file);
  return { ground, recipe: text, files, name, isUnsaved: "file" in from, isScratch: "file" in from };
}

export async function openSave(name: string): Promise<Opened> {
  const bytes = await readSave(name);
  return described(await ((await isSideView(bytes)) ? SideTerrain : World).open(bytes), undefined, { save: name });
}

/** With the edits of `before`, or else with those that this browser has kept for it. */
export async function openRecipe(recipe: string, files: Files = {}, before?: Opened): Promise<Opened> {
  const usual = saveName(recipe, files);
  const isKept = (await savedNames()).includes(usual);
  const edited = before?.ground instanceof World && before.ground.editedAreas().length > 0 ? before.ground : undefined;
  if (!edited && isKept) return openSave(usual);
  const isSide = await isSideView(new TextEncoder().encode(recipe), { name: "recipe.toml" });
  const ground = await (isSide ? SideTerrain.fromRecipe(recipe) : World.fromRecipe(recipe, { files, onProgress }));
  const isCarried = ground instanceof World && edited?.spacing === ground.spacing;
  if (isKept && !isCarried) return openSave(usual);
  if (isCarried) ground.takeOverFrom(edited);
  // Edits that are carried here leave those of both recipes as they are.
  const name = isCarried ? saveName(recipe, files, ground.hash(), `${label(recipe, files)}, changed`) : usual;
  const hasFiles = Object.keys(files).length > 0;
  const isDraft = isCarried ? before?.isCarried || hasFiles : hasFiles && !edited;
  const replaces = isDraft ? before?.name : undefined;
  return { ground, recipe, files, name, isUnsaved: isCarried || hasFiles, isScratch: hasFiles && !before, isCarried, replaces };
}

/** A recipe among them may name the others. A picture is a sprite in side view. */
export async function openFiles(all: File[], inSideView: boolean, reading: OpenOptions): Promise<Opened> {
  const main = all.find(({ name }) => OWN_FORMAT.test(name)) ?? all.find(({ name }) => !SIDECAR.test(name)) ?? (all[0] as File);
  const files = Object.fromEntries(all.filter((own) => own !== main).map((own) => [own.name, own]));
  const typed = /\.toml$/i.test(main.name) ? (await main.text()).replaceAll("\r", "") : undefined;
  // Dropped files have lost their folders.
  for (const [, , path = ""] of typed?.replaceAll("\0", "").matchAll(/(["'])(.+?)\1/g) ?? []) {
    const portable = path.replace(/\\+/g, "/");
    const found = all.find(({ name }) => portable.endsWith(`/${name}`));
    if (found) files[portable] = found;
  }
  const isSide = (await isSideView(main)) || (inSideView && PICTURE.test(main.name));
  const options = { files, onProgress, ...(!OWN_FORMAT.test(main.name) && reading) };
  const ground = await (isSide ? SideTerrain.open(main) : World.open(main, options));
  // Text in UTF-16 reads as nulls, and the library's own wording of the recipe then stands in.
  const opened = described(ground, typed?.includes("\0") ? undefined : typed, { file: main.name });
  return (await savedNames()).includes(opened.name) ? openSave(opened.name) : opened;
}
