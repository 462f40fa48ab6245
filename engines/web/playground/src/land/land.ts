// The 3D view.

import { type Hit, Navmesh, type Position, preload, type World } from "terrane";
import { Terrain } from "terrane/three";
import { MathUtils, PerspectiveCamera, PointLight, Scene as ThreeScene, Vector3, WebGLRenderer } from "three";
import { byId, notify, progress } from "../page.js";
import type { Scene, Showing } from "../scene.js";
import { Frames } from "./frames.js";
import { NavmeshOverlay } from "./navmesh-overlay.js";
import { Pilot } from "./pilot.js";
import { Governor } from "./quality.js";
import { TOOLS } from "./tools.js";
import { type Viewpoint, viewpoint } from "./viewpoints.js";
import { Walkers } from "./walkers.js";

/** In spacings: how far a tool reaches. */
const REACH = 1500;
/** In metres under the top of the ground. */
const UNDERGROUND = 2.5;
/** In seconds: the most that one frame moves things on. */
const MAX_FRAME = 0.5;

export class Land implements Scene<World> {
  readonly canvas = byId<HTMLCanvasElement>("land");
  readonly tools = TOOLS;
  tool = "Look";
  size = 4;
  readonly view = new PerspectiveCamera(55);
  readonly pilot = new Pilot(this.view);
  readonly walkers = new Walkers();
  readonly overlay = new NavmeshOverlay();
  readonly governor: Governor;
  readonly renderer: WebGLRenderer;
  terrain: Terrain | undefined;

  #scene = new ThreeScene();
  /** It lights tunnels and caves. */
  #lamp = new PointLight("#ffe2b8", 0, 60, 1.3);
  #navmesh: Navmesh | undefined;
  /** Water is stepped only once there is an edit that could move it. */
  #hasEdits = false;
  /** Whether it is still bringing in a new world. */
  #isLoading = false;
  #saving: Promise<void> | undefined;
  #frames: Frames;

  /** `undefined` if there is no WebGL2. */
  static create(): Land | undefined {
    const [canvas, wanted] = [byId<HTMLCanvasElement>("land"), { alpha: false, powerPreference: "high-performance" }] as const;
    const fast = canvas.getContext("webgl2", { ...wanted, antialias: devicePixelRatio < 2, failIfMajorPerformanceCaveat: true });
    const context = fast ?? canvas.getContext("webgl2", { ...wanted, antialias: false });
    return context ? new Land(context, fast !== null) : undefined;
  }

  private constructor(context: WebGL2RenderingContext, hasGpu: boolean) {
    this.governor = new Governor(hasGpu);
    this.#frames = new Frames(context);
    this.renderer = new WebGLRenderer({ canvas: this.canvas, context });
    this.overlay.visible = false;
    this.#scene.add(this.view.add(this.#lamp), this.walkers, this.overlay);
    byId<HTMLInputElement>("show-navmesh").onchange = () => {
      this.overlay.visible = byId<HTMLInputElement>("show-navmesh").checked;
    };
    byId<HTMLSelectElement>("quality").onchange = () => this.#chooseQuality();
    this.#chooseQuality();
    byId("walk").onclick = () => this.setWalking(!this.pilot.isWalking);
  }

  get revision(): number {
    return this.terrain?.world.revision ?? 0;
  }

  get camera(): number[] {
    const hour = byId<HTMLInputElement>("hour").valueAsNumber;
    return [...this.view.position.toArray(), this.pilot.heading, this.pilot.pitch, hour];
  }

  show(world: World, { camera, isRevision, preset }: Showing): void {
    const altitude = this.terrain ? this.pilot.altitude(this.terrain) : 0;
    if (this.terrain) this.terrain.show(world, this.governor.rung.look);
    else this.terrain = new Terrain(world, this.renderer, this.governor.rung.look);
    this.#scene.add(this.terrain).fog = this.terrain.fog;
    this.#navmesh = undefined;
    this.#hasEdits = world.editedAreas().length > 0;
    this.#isLoading = true;
    this.walkers.reset();
    this.overlay.reset();
    if (isRevision) {
      this.pilot.surface(world, altitude);
      return;
    }
    const [x, y, z, heading, pitch, hour] = camera?.length === 6 ? (camera as Viewpoint) : viewpoint(world, preset);
    this.view.position.set(x, y, z);
    this.pilot.turn(heading - this.pilot.heading, pitch - this.pilot.pitch);
    byId<HTMLInputElement>("hour").valueAsNumber = hour;
    this.setWalking(false);
  }

  setWalking(isWalking: boolean): void {
    if (this.terrain) this.pilot.setWalking(this.terrain.world, isWalking);
    byId("walk").ariaPressed = String(isWalking);
  }

  #chooseQuality(): void {
    this.governor.choose(byId<HTMLSelectElement>("quality").value);
    this.terrain?.show(this.terrain.world, this.governor.rung.look);
  }

  #navmeshOf(world: World): Navmesh {
    this.#navmesh ??= new Navmesh(world);
    return this.#navmesh;
  }

  frame(elapsed: number): void {
    const { terrain, view } = this;
    if (!terrain) return;
    const [seconds, { world }] = [Math.min(elapsed, MAX_FRAME), terrain];
    this.pilot.update(terrain, seconds);
    this.walkers.update(seconds);
    if (this.#hasEdits) this.#flow(world, seconds);
    if (this.overlay.visible) {
      const ahead = view
        .getWorldDirection(new Vector3())
        .setY(0)
        .multiplyScalar(64 * world.spacing)
        .add(view.position);
      this.overlay.update(this.#navmeshOf(world), [ahead.x, ahead.z], seconds);
    }
    terrain.weather.hour = byId<HTMLInputElement>("hour").valueAsNumber;
    terrain.showsLevels = byId<HTMLInputElement>("show-levels").checked;
    terrain.sun.castShadow = this.governor.rung.hasShadows;
    terrain.update(view, this.#isLoading ? Math.max(6, 200 * seconds) : undefined);
    const isDrawn = this.#frames.draw(elapsed, () => {
      this.#fit(terrain);
      this.renderer.render(this.#scene, view);
    });
    if (isDrawn && this.governor.watch(this.#frames.interval)) {
      this.#chooseQuality();
      notify(`Frames were slow, so the quality is now ${this.governor.rung.name}.`);
    }
    this.#tell(terrain, elapsed);
  }

  #flow(world: World, seconds: number): void {
    // If it is refused, it is not tried again until the next edit.
    this.#hasEdits = false;
    world.apply({ flow: { seconds: Math.min(seconds, 0.2) } });
    this.#hasEdits = true;
  }

  #fit(terrain: Terrain): void {
    const [{ view, renderer, canvas }, altitude] = [this, this.pilot.altitude(terrain)];
    const [width, height] = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    const ratio = Math.min(devicePixelRatio, Math.sqrt(this.governor.rung.pixels / (width * height)));
    const size = [Math.round(width * ratio), Math.round(height * ratio)] as const;
    if (canvas.width !== size[0] || canvas.height !== size[1]) renderer.setSize(...size, false);
    // Distant shores flicker unless the near plane keeps away.
    view.near = MathUtils.clamp((altitude - 15) / 8, 0.25, 200);
    view.far = 1.5 * terrain.range + Math.abs(altitude);
    view.aspect = width / height;
    view.fov = view.aspect < 1 ? 70 : 55;
    view.updateProjectionMatrix();
    this.#lamp.intensity = 14 * MathUtils.smoothstep(-altitude, 0, 2);
  }

  #tell(terrain: Terrain, seconds: number): void {
    const { chunks, chunksQueued, props, impostors, workers } = terrain.stats();
    this.#isLoading &&= !terrain.isComplete && !(terrain.isShown && chunksQueued === 0 && chunks > 0 && props > 0);
    // Saving needs it, and a tab may be closed at any time.
    if (!this.#isLoading) this.#saving ??= preload({ full: true }).catch(() => {});
    const label = chunks > 0 && chunksQueued === 0 ? "Growing plants" : "Shaping the land";
    progress(
      "view",
      this.#isLoading ? label : undefined,
      chunks > 0 && chunksQueued > 0 ? chunks / (chunks + 2 * chunksQueued) : undefined,
    );
    const [hour, stats] = [byId<HTMLInputElement>("hour"), byId("stats")];
    const minutes = Math.round(60 * hour.valueAsNumber);
    const time = `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
    if (hour.previousElementSibling?.textContent !== time) hour.previousElementSibling?.replaceChildren(time);
    if (Math.floor(performance.now() / 500) === Math.floor((performance.now() - 1000 * seconds) / 500)) return;
    const things = `${chunks} chunks, ${(props + impostors).toLocaleString("en")} props and trees, ${workers} workers`;
    stats.textContent = `${things}. ${Number((1 / this.#frames.interval).toPrecision(2))} frames a second, on ${this.governor.rung.name}.`;
  }

  #pick(world: World, x: number, y: number): Hit | null {
    const { view, canvas } = this;
    const way = new Vector3((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight, -1).applyMatrix4(
      view.projectionMatrixInverse,
    );
    const direction: Position = way.transformDirection(view.matrixWorld).toArray();
    return world.raycast(view.position.toArray(), direction, REACH * world.spacing, { hitsProps: false });
  }

  use(x: number, y: number): void {
    const world = this.terrain?.world;
    if (!world || this.tool === "Look") return;
    const hit = this.#pick(world, x, y);
    if (!hit) {
      notify("There is no ground within reach there. Point at some, or come nearer.");
      return;
    }
    const edit = TOOLS.find(({ name }) => name === this.tool)?.edit?.(hit, this.size * world.spacing);
    const [east, up, south] = hit.position;
    if (edit && !("dig" in edit) && up < (world.height([east, south]) ?? up) - UNDERGROUND) {
      notify(`${this.tool} works only on open ground, and not in tunnels.`);
      return;
    }
    if (edit) world.apply(edit);
    this.#hasEdits ||= edit !== undefined;
    if (this.tool === "Agents") this.walkers.place(this.#navmeshOf(world), hit.position, 2 * this.size);
    if (this.tool === "Call") this.walkers.call(hit.position);
  }

  drag(right: number, down: number): void {
    const degrees = (1.2 * this.view.fov) / this.canvas.clientHeight;
    this.pilot.turn(-right * degrees, down * degrees);
  }

  zoom(factor: number): void {
    if (this.terrain) this.pilot.dolly(this.terrain, Math.log(factor));
  }

  undo(): void {
    if (!this.terrain?.world.undo()) notify("There is nothing to undo.");
  }

  redo(): void {
    if (!this.terrain?.world.redo()) notify("There is nothing to redo.");
  }
}
