// All that is drawn of one world at one quality. A view can load unseen, behind the one on screen.

import { BoxGeometry, Group, type Object3D, type Vector3, type WebGLRenderer } from "three";
import type { Raw } from "../engine.js";
import type { World } from "../world.js";
import type { Daylight } from "./daylight.js";
import { Globals, type Weather } from "./globals.js";
import { Ground } from "./ground.js";
import { Materials } from "./materials.js";
import type { GeometryData, Layout, Message } from "./messages.js";
import { Piece } from "./piece.js";
import { Props } from "./props.js";

/** An anisotropic filter would take a CPU seconds for each frame. */
function drawsOnCpu(renderer: WebGLRenderer): boolean {
  const context = renderer.getContext();
  const details = context.getExtension("WEBGL_debug_renderer_info");
  return /swiftshader|llvmpipe|basic render/i.test(
    String(context.getParameter(details?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER)),
  );
}

export class View extends Group {
  readonly world: World;
  readonly quality: number;
  /** In metres: how far it reaches. */
  readonly range: number;
  readonly globals: Globals;
  readonly ground: Ground;
  readonly props: Props;
  readonly sky: Piece;

  #air: Raw.RawAir;
  #materials: Materials;

  constructor(
    world: World,
    renderer: WebGLRenderer,
    daylight: Daylight,
    settings: object,
    quality: number,
    models: Readonly<Record<string, Object3D>>,
  ) {
    super();
    this.world = world;
    this.quality = quality;
    this.#air = new world.engine.RawAir(world.raw, settings, quality);
    const facts: { range: number; grids: GeometryData[]; hasDrape: boolean } = this.#air.facts();
    const layout: Layout = world.engine.scene_layout();
    const anisotropy = drawsOnCpu(renderer) ? 1 : Math.max(Math.min(renderer.capabilities.getMaxAnisotropy(), 4 << quality), 1);
    this.range = facts.range;
    this.globals = new Globals(layout, renderer, anisotropy);
    this.globals.uniforms.u_shadow_matrices = daylight.shadowMatrices(this.globals.origin);
    this.#materials = new Materials(this.globals, facts.hasDrape);
    const kit = { renderer, materials: this.#materials, origin: this.globals.origin };
    this.ground = new Ground(kit, facts.grids, layout.planes);
    this.props = new Props(kit, models);
    this.sky = new Piece(kit.origin, this.#materials.sky, new BoxGeometry(2, 2, 2));
    // Last of what is opaque, so that only the pixels that show it are shaded.
    this.sky.renderOrder = 1e6;
    this.sky.frustumCulled = false;
    this.add(this.ground, this.props, this.sky);
  }

  follow(eye: Vector3, waterLevel: number | null | undefined, weather: Weather, seconds: number): void {
    this.globals.follow(this.#air, eye, waterLevel, weather, seconds);
  }

  apply(message: Message): void {
    switch (message.type) {
      case "scene":
      case "sheet":
      case "drape":
      case "resizeLand":
      case "land":
        this.globals.apply(message);
        return;
      case "propMesh":
      case "props":
      case "addTrees":
      case "removeTrees":
      case "addModel":
      case "removeModel":
      case "addStructure":
      case "removeStructure":
        this.props.apply(message);
        return;
      default:
        this.ground.apply(message);
        return;
    }
  }

  override dispose(): void {
    this.removeFromParent();
    for (const own of [this.ground, this.props, this.globals, this.#materials, this.sky.geometry]) own.dispose();
    this.#air.free();
  }
}
