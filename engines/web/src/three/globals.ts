// What all of a view's shaders read: the library's `Scene`, and its textures.

import { type DataArrayTexture, type DataTexture, type IUniform, type Texture, Vector3, type WebGLRenderer } from "three";
import type { Raw } from "../engine.js";
import type { Area, Point } from "../types.js";
import type { Layout, SceneMessage } from "./messages.js";
import { flat, layered, picture, rewrite, sheet, writeLayer } from "./textures.js";

export interface Weather {
  /** The sun rises in the east at 6, and sets at 18. */
  hour: number;
  /** Turns the sun's path clockwise, in degrees. With 0 it is in the south at noon. */
  turn: number;
  /** How much of the sky they cover. Above a half, the day dims. */
  clouds: number;
  /** Multiplies the thickness of the air. */
  haze: number;
  /** In metres a second, along x and z. */
  wind: Point;
}

/** In metres. The origin moves in steps of this, when the camera is twice as far from it. */
const ORIGIN_STEP = 512;
const SHEETS = ["ground_colours", "ground_details", "skin_colours", "skin_details", "impostor_colours", "impostor_details"];
/** The fields that this thread works out in each frame. Workers send the rest. */
const MOVING = ["offset", "wind", "drift", "eyes", "water", "light", "sun", "zenith", "horizon", "glow", "clouds"] as const;
const TABLES = ["land_levels", "surfaces", "kinds", "impostors"] as const;

export class Globals {
  readonly uniforms: Record<string, IUniform> = {};
  /** The lines that a shader starts with. */
  readonly declarations: string;
  /** The place of the world that shaders count from. */
  readonly origin = new Vector3();
  /** Linear colours. The last number of `fog` is its density in a metre. */
  readonly sunlight = new Float32Array(4);
  readonly ambient = new Float32Array(4);
  readonly fog = new Float32Array(4);

  #layout: Layout;
  #renderer: WebGLRenderer;
  #anisotropy: number;
  #scene: Float32Array;
  #tables: DataTexture;
  #textures = new Map<string, Texture>();
  /** Each level's north-west corner in the world, and the inverse of its side. */
  #land: ({ corner: Point; scale: number } | undefined)[] = [];
  #drape: Area | undefined;

  constructor(layout: Layout, renderer: WebGLRenderer, anisotropy: number) {
    const { rows, views } = layout;
    this.#layout = layout;
    this.#renderer = renderer;
    this.#anisotropy = anisotropy;
    this.#scene = new Float32Array(4 * layout.rowCount);
    const { eyes, horizon, land_levels, surfaces, kinds, impostors, ...single } = rows;
    const named = {
      ...single,
      eye_0: eyes,
      eye_1: eyes + 1,
      eye_2: eyes + 2,
      eye_3: eyes + 3,
      horizon_0: horizon,
      horizon_1: horizon + 1,
    };
    const vectors = Object.entries(named).map(([name, row]): [string, Float32Array] => [name, this.#row(row)]);
    vectors.push(["sunlight", this.sunlight], ["ambient", this.ambient]);
    for (const [name, value] of vectors) this.uniforms[`terrane_${name}`] = { value };
    this.uniforms.u_shows_levels = { value: false };
    this.declarations = [
      ...vectors.map(([name]) => `uniform vec4 terrane_${name};`),
      ...TABLES.map((name) => `const int ${name.toUpperCase()} = ${rows[name]};`),
      `const vec2 VIEWS = vec2(${views});`,
      `const float BUILT_IN_SKINS = float(${layout.builtInSkins});`,
      `const float SKIN_GAIN = float(${layout.skinGain});`,
    ].join("\n");

    this.#row(rows.fine)[3] = Number(anisotropy === 1);
    this.#tables = flat(this.#scene, [layout.rowCount, 1]);
    this.#set("tables", this.#tables);
    for (const name of ["noise", "drape_picture"]) this.#set(name, flat(new Uint8Array([128, 128, 128, 128]), [1, 1]));
    for (const name of [...SHEETS, "land_light", "skyline"]) this.#set(name, layered(1, 1));
  }

  #row(at: number): Float32Array {
    return this.#scene.subarray(4 * at, 4 * at + 4);
  }

  /** Towards the sun, or at night the moon. */
  get light(): Float32Array {
    return this.#row(this.#layout.rows.light);
  }

  #set(name: string, texture: Texture): void {
    this.#textures.get(name)?.dispose();
    this.#textures.set(name, texture);
    const uniform = this.uniforms[`terrane_${name}`] ?? { value: null };
    this.uniforms[`terrane_${name}`] = Object.assign(uniform, { value: texture });
    this.#renderer.initTexture(texture);
  }

  apply(message: SceneMessage): void {
    const { rows } = this.#layout;
    switch (message.type) {
      case "scene":
        message.places.forEach((place, at) => {
          this.#scene[place] = message.values[at] ?? 0;
        });
        rewrite(this.#tables, this.#scene);
        return;
      case "sheet":
        this.#set(message.name, sheet(message, this.#anisotropy));
        return;
      case "drape":
        this.#set("drape_picture", picture(message.rgba, message.size));
        this.#drape = message.area;
        this.#placeSquares();
        return;
      case "resizeLand":
        this.#set("land_light", layered(message.side, message.layers));
        this.#set("skyline", layered(message.side, message.layers, true));
        this.#land = Array.from({ length: message.layers });
        this.#placeSquares();
        return;
      case "land":
        for (const [name, texels] of [
          ["land_light", message.light],
          ["skyline", message.skyline],
        ] as const) {
          const texture = this.#textures.get(name) as DataArrayTexture;
          writeLayer(texture, message.level, texels);
          this.#renderer.initTexture(texture);
        }
        this.#land[message.level] = { corner: message.corner, scale: message.scale };
        this.#row(rows.land)[1] = message.reach;
        this.#placeSquares();
        return;
    }
  }

  /** Lays the light on the land and the drape out from the origin. */
  #placeSquares(): void {
    const [{ rows }, { x, z }] = [this.#layout, this.origin];
    this.#row(rows.land)[0] = this.#land.length;
    this.#land.forEach((own, level) => {
      this.#row(rows.land_levels + level).set(own ? [own.corner[0] - x, own.corner[1] - z, own.scale] : [0, 0, 0]);
    });
    if (this.#drape) {
      const { min, max } = this.#drape;
      this.#row(rows.drape).set([min[0] - x, min[1] - z, 1 / (max[0] - min[0]), 1 / (max[1] - min[1])]);
      this.#row(rows.drape_kind).set([1, 1]);
    }
    rewrite(this.#tables, this.#scene);
  }

  /** Starts a frame that is `seconds` after the last. */
  follow(air: Raw.RawAir, eye: Vector3, waterLevel: number | null | undefined, weather: Weather, seconds: number): void {
    const { origin } = this;
    if (Math.max(Math.abs(eye.x - origin.x), Math.abs(eye.z - origin.z)) > 2 * ORIGIN_STEP) {
      origin.copy(eye).setY(0).divideScalar(ORIGIN_STEP).round().multiplyScalar(ORIGIN_STEP);
      this.#placeSquares();
    }
    const { hour, turn, clouds, haze, wind } = weather;
    const inputs = [
      eye.x,
      eye.y,
      eye.z,
      waterLevel ?? Number.NaN,
      origin.x,
      origin.z,
      hour,
      turn,
      clouds,
      haze,
      ...wind,
      seconds,
    ];
    const [fresh, { rows }] = [air.step(Float64Array.from(inputs)), this.#layout];
    for (const name of MOVING) {
      const start = 4 * rows[name];
      this.#scene.set(fresh.subarray(start, start + (name === "eyes" ? 16 : name === "horizon" ? 8 : 4)), start);
    }
    [this.sunlight, this.ambient, this.fog].forEach((own, at) => {
      own.set(fresh.subarray(4 * (rows.surfaces + at), 4 * (rows.surfaces + at + 1)));
    });
  }

  dispose(): void {
    for (const texture of this.#textures.values()) texture.dispose();
  }
}
