// Puts the shaders together. A view has one material for each, and each piece gives it its own numbers as it is drawn.

import {
  BackSide,
  DoubleSide,
  type IUniform,
  Matrix4,
  ShaderMaterial,
  type ShaderMaterialParameters,
  UniformsLib,
  UniformsUtils,
  Vector3,
} from "three";
import { SHADERS } from "../generated/shaders.js";
import type { Globals } from "./globals.js";

type Name = keyof typeof SHADERS;

/** A material, and what draws its shadows if it casts any. */
export interface Finish {
  material: ShaderMaterial;
  caster?: ShaderMaterial;
}

const GROUND: Name[] = ["planes", "surfaces", "ground_vertex", "ground"];

export class Materials {
  /** With textures, and without. */
  readonly ground: readonly [Finish, Finish];
  readonly volume: Finish;
  readonly water: Finish;
  readonly cover: Finish;
  readonly prop: Finish;
  readonly structure: Finish;
  /** The true trees, and the stand-ins beyond them. */
  readonly impostor: readonly [Finish, Finish];
  readonly sky: Finish;

  #globals: Globals;
  #all: ShaderMaterial[] = [];

  constructor(globals: Globals, hasDrape: boolean) {
    this.#globals = globals;
    const ground = ["GROUND", ...(hasDrape ? ["DRAPE"] : [])];
    const caster = this.#make(["IN_MODEL_SPACE"], ["planes", "caster"], "casting");
    const casting = (defines: string[], body: Name[]): Required<Finish> => ({
      material: this.#lit(defines, body, { side: defines.includes("IS_CUT_OUT") ? DoubleSide : undefined }),
      caster: this.#make(defines, ["land", ...body], "casting"),
    });
    this.ground = [
      { material: this.#lit([...ground, "NEARBY"], GROUND), caster },
      { material: this.#lit(ground, GROUND), caster },
    ];
    this.volume = casting([...ground, "NEARBY", "VOLUME"], GROUND);
    this.water = {
      material: this.#lit([], ["water"], { side: DoubleSide, transparent: true, depthWrite: false, forceSinglePass: true }),
    };
    this.cover = { material: this.#lit([], ["planes", "cover"], { side: DoubleSide }) };
    this.prop = casting(["IS_CUT_OUT", "INSTANCED"], ["prop"]);
    this.structure = casting(["IS_CUT_OUT"], ["prop"]);
    const trees = casting(["IS_CUT_OUT", "INSTANCED"], ["impostor"]);
    this.impostor = [trees, { material: trees.material }];
    this.sky = { material: this.#make([], ["sky"], "dome", { side: BackSide, depthWrite: false }) };
  }

  #lit(defines: string[], body: Name[], { side, ...parameters }: ShaderMaterialParameters = {}): ShaderMaterial {
    return this.#make(defines, ["land", ...body], "lighting", {
      lights: true,
      shadowSide: DoubleSide,
      ...(side && { side }),
      ...parameters,
    });
  }

  #make(
    defines: string[],
    body: Name[],
    ending: "lighting" | "casting" | "dome",
    parameters: ShaderMaterialParameters = {},
  ): ShaderMaterial {
    const sources = (names: Name[]): string => names.map((name) => SHADERS[name]).join("\n");
    const shared = [SHADERS.prelude, this.#globals.declarations, sources(["scene", "air", ...body])].join("\n");
    const lights = parameters.lights ? "#include <lights_pars_begin>\n" : "";
    const vertexShader = `#define VERTEX_STAGE\n#include <common>\n${shared}\n${sources([ending === "dome" ? "dome" : "placing"])}`;
    const uniforms: Record<string, IUniform> = { ...(parameters.lights && UniformsUtils.clone(UniformsLib.lights)) };
    for (const [, name] of vertexShader.matchAll(/^uniform \w+ (u_\w+);/gm)) uniforms[name as string] = { value: null };
    Object.assign(uniforms, { u_model: { value: new Matrix4() }, u_camera: { value: new Vector3() } }, this.#globals.uniforms);
    const material = new ShaderMaterial({
      defines: Object.fromEntries(defines.map((name) => [name, ""])),
      vertexShader,
      fragmentShader: `#include <common>\n${lights}${shared}\n${sources([ending])}`,
      uniforms,
      ...parameters,
    });
    this.#all.push(material);
    return material;
  }

  dispose(): void {
    for (const material of this.#all) material.dispose();
  }
}
