// What a world or a side view is opened from.

import { type Binary, bytes, text } from "./arguments.js";
import { type Build, compile, type Engine, instantiate } from "./engine.js";
import { TerraneError, toFailure } from "./errors.js";
import type { OnProgress } from "./preload.js";

/** The contents of a file. */
export type Bytes = Binary | Blob;

/** A preset's name, or a file. */
export type Source = string | Bytes;

export interface SourceOptions {
  /** The file's name, which messages use, and which side view's recipes, `.hgt` and `.raw` need. A `File` brings its own. */
  name?: string;
  /** Other files by their names: those that a recipe names, or that lie beside elevation data. */
  files?: Readonly<Record<string, Bytes>>;
}

/** `name` is a preset's, or that of one of `files`. */
export interface Gathered {
  name: string;
  files: Map<string, Uint8Array>;
}

/** The most that a file may have. An instance has at most 4 GiB, for the file and all that is made of it. */
const MAX_FILE_BYTES = 2 ** 30;

export async function toBytes(name: string, given: Bytes): Promise<Uint8Array> {
  if ((given instanceof Blob ? given.size : bytes(name, given).length) > MAX_FILE_BYTES) {
    throw new TerraneError("limit", `${name}: the file is past the limit of 1 GiB`);
  }
  return bytes(name, given instanceof Blob ? await given.arrayBuffer() : given);
}

export async function gather(source: Source, options: SourceOptions): Promise<Gathered> {
  const others = Object.entries(options.files ?? {});
  const files = new Map<string, Uint8Array>();
  for (const [name, contents] of others) files.set(name, await toBytes(name, contents));
  if (typeof source === "string") {
    if (/[./\n=]/.test(source) && !files.has(source)) {
      const advice = "give a file's bytes, or a recipe's text to `fromRecipe`";
      throw new TerraneError("argument", `\`${source.slice(0, 60)}\` is not a preset; ${advice}`);
    }
    return { name: source, files };
  }
  const name = text("the name", options.name ?? (source instanceof File ? source.name : "the file"));
  return { name, files: files.set(name, await toBytes(name, source)) };
}

/** Opens something in an instance of its own, which is thrown away if that fails in any way. @internal */
export async function openAlone<T>(
  build: Build,
  name: string,
  open: (engine: Engine) => T | Promise<T>,
  onProgress?: OnProgress,
): Promise<T> {
  try {
    return await open(await instantiate(await compile(build), onProgress));
  } catch (error) {
    if (error instanceof TerraneError) throw error;
    const { kind, message } = toFailure(error);
    throw new TerraneError(kind, `${name}: ${message}`);
  }
}

export function isRecipe(name: string): boolean {
  return /\.toml$/i.test(name);
}

/** What opening a preset or a recipe would take. @internal */
export function survey(
  engine: Engine,
  { name, files }: Gathered,
): { isSideView: boolean; isSimulated: boolean; namesFiles: boolean } {
  return engine.survey(name, isRecipe(name) ? files.get(name) : undefined);
}

export interface Preset {
  name: string;
  /** Its commented text. */
  recipe: string;
  isSideView: boolean;
}

/** The built-in recipes. */
export async function presets(): Promise<Preset[]> {
  return (await instantiate(await compile("core"))).presets();
}

/** Whether a preset, a recipe or a save is for `SideTerrain`, and not for `World`. A picture can be either, so it is not. */
export async function isSideView(source: Source, options: SourceOptions = {}): Promise<boolean> {
  const { name, files } = await gather(source, options);
  const contents = files.get(name);
  if (contents && !isRecipe(name)) return openAlone("full", name, (engine) => engine.is_side_view(name, contents));
  return openAlone("core", name, (engine) => survey(engine, { name, files }).isSideView);
}
