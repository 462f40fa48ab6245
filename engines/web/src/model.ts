import { text } from "./arguments.js";
import { TerraneError } from "./errors.js";
import { type Bytes, openAlone, toBytes } from "./sources.js";
import type { Position, Rgb } from "./types.js";

/** A mesh for structures, in metres, as an `add_model` edit takes it. */
export interface Model {
  vertices: readonly Position[];
  /** Indices into `vertices`, counter-clockwise from outside. */
  triangles: readonly (readonly [number, number, number])[];
  /** One for each triangle, or none. */
  colours?: readonly Rgb[];
}

export const Model = {
  /** Reads an OBJ or glTF file, whose name `file` is. */
  async fromBytes(file: string, given: Bytes): Promise<Model> {
    const contents = await toBytes(text("the file's name", file), given);
    return openAlone("full", file, (engine) => engine.read_model(file, contents));
  },

  /** A sample of 12 by 8 m, with its door to the south and stairs to a floor that is 3.2 m up. Put its origin on the ground. */
  house(): Promise<Model> {
    return openAlone("core", "house", (engine) => engine.house());
  },

  /** A sample, 3 m wide and 4 to 200 m long. It runs along x, with its origin halfway between its ends. */
  async footbridge(length: number): Promise<Model> {
    if (!(length >= 4 && length <= 200)) throw new TerraneError("argument", `the length is ${length}; use 4 to 200 m`);
    return openAlone("core", "footbridge", (engine) => engine.footbridge(length));
  },
};
