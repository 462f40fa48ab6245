// The side view.

import type { Shape, SideTerrain, Vector2 } from "terrane";
import { steering } from "../input.js";
import { byId, notify } from "../page.js";
import type { Scene, Showing } from "../scene.js";
import { Picture } from "./picture.js";
import { Rubble } from "./rubble.js";

const TOOLS = [
  { name: "Look", hint: "" },
  { name: "Blast", hint: "blows a hole" },
  { name: "Crumble", hint: "turns rock to powder" },
  { name: "Sand", hint: "pours sand" },
  { name: "Water", hint: "pours water" },
];
const SCORCH = { width: 6, colour: "#1c1412" };
/** Of sand and water, in a second. */
const STEPS = 180;
/** The oldest snapshots go past this. */
const MAX_HISTORY_BYTES = 128 << 20;
/** In seconds: how long a blast's flash lasts, and the pause after which a tool's use is a new step to undo. */
const FLASH = 0.3;
const STROKE = 0.5;

export class Side implements Scene<SideTerrain> {
  readonly canvas = byId<HTMLCanvasElement>("side");
  readonly tools = TOOLS;
  tool = "Blast";
  size = 4;
  revision = 0;

  #shown: { terrain: SideTerrain; picture: Picture; rubble: Rubble } | undefined;
  /** The pixel in the middle, and the magnification over that at which all of it fits. */
  #centre: [number, number] = [0, 0];
  #zoom = 1;
  #past: Uint8Array[] = [];
  #future: Uint8Array[] = [];
  #flashes: { centre: Vector2; radius: number; age: number }[] = [];
  /** In seconds. It is infinite until a tool is first used. */
  #sinceUse = Infinity;

  get terrain(): SideTerrain | undefined {
    return this.#shown?.terrain;
  }

  get camera(): number[] {
    return [...this.#centre, this.#zoom];
  }

  show(terrain: SideTerrain, { camera }: Showing): void {
    const [x = terrain.size[0] / 2, y = terrain.size[1] / 2, zoom = this.canvas.clientWidth < 500 ? 2.5 : 1] =
      camera?.length === 3 ? camera : [];
    this.#shown?.rubble.dispose();
    this.#shown = { terrain, picture: new Picture(terrain), rubble: new Rubble(terrain) };
    this.#centre = [x, y];
    this.#zoom = Math.min(Math.max(zoom, 0.5), 40);
    this.#past = [];
    this.#future = [];
    this.#sinceUse = Infinity;
  }

  /** CSS pixels in one of the map's. */
  get #scale(): number {
    const [width, height] = this.terrain?.size ?? [1, 1];
    return this.#zoom * Math.min(this.canvas.clientWidth / width, Math.max(this.canvas.clientHeight - 150, 100) / height);
  }

  #toPixels(x: number, y: number): Vector2 {
    return [
      this.#centre[0] + (x - this.canvas.clientWidth / 2) / this.#scale,
      this.#centre[1] + (y - this.canvas.clientHeight / 2) / this.#scale,
    ];
  }

  frame(elapsed: number): void {
    const pen = this.canvas.getContext("2d");
    if (!this.#shown || !pen) return;
    const [{ terrain, picture, rubble }, seconds] = [this.#shown, Math.min(elapsed, 0.1)];
    const { right, forward, up, turn, tilt } = steering();
    this.drag(-500 * seconds * (right + turn), 500 * seconds * (forward + tilt));
    this.zoom(Math.exp(up * seconds), this.canvas.clientWidth / 2, this.canvas.clientHeight / 2);
    this.#sinceUse += elapsed;
    const hasEdited = rubble.update(seconds);
    const isFlowing = !terrain.isAtRest;
    if (isFlowing) terrain.apply({ step: { count: Math.max(Math.round(STEPS * seconds), 1) } });
    // Sand that settles by itself is not worth a save.
    if ((hasEdited || isFlowing) && this.#sinceUse < Infinity) this.revision++;

    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((own) =>
      Math.round(own * devicePixelRatio),
    ) as [number, number];
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const [scale, [left, top]] = [this.#scale * devicePixelRatio, this.#toPixels(0, 0)];
    pen.resetTransform();
    pen.fillStyle = "#10171d";
    pen.fillRect(0, 0, width, height);
    pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    const sky = pen.createLinearGradient(0, 0, 0, terrain.size[1]);
    for (const [at, colour] of ["#5a8fd6", "#b7d3ec", "#35404e"].entries()) sky.addColorStop(at / 2, colour);
    pen.fillStyle = sky;
    pen.fillRect(0, 0, ...terrain.size);
    pen.imageSmoothingEnabled = scale < 2;
    picture.draw(pen);
    for (const flash of this.#flashes) {
      pen.fillStyle = `rgb(255 ${230 - 400 * flash.age} 90 / ${1 - flash.age / FLASH})`;
      pen.beginPath();
      pen.arc(...flash.centre, flash.radius * (0.8 + (0.6 * flash.age) / FLASH), 0, 2 * Math.PI);
      pen.fill();
      flash.age += seconds;
    }
    this.#flashes = this.#flashes.filter(({ age }) => age < FLASH);
  }

  use(x: number, y: number): void {
    if (!this.#shown || this.tool === "Look") return;
    const { terrain, rubble } = this.#shown;
    const [centre, radius] = [this.#toPixels(x, y), Math.max((this.size * Math.max(...terrain.size)) / 170, 1)];
    const shape: Shape = { circle: { centre, radius } };
    if (this.#sinceUse > STROKE) this.#remember(terrain);
    this.#sinceUse = 0;
    this.revision++;
    if (this.tool === "Blast") {
      for (const cut of terrain.fragmentCuts(shape, SCORCH)) terrain.apply(cut);
      terrain.apply({ carve: { shape: { circle: { centre, radius: 0.8 * radius } }, scorch: SCORCH } });
      // Its rim is thrown out as dust.
      terrain.apply({ crumble: { shape: { circle: { centre, radius: 0.8 * radius + 2 } } } });
      terrain.apply({ throw: { centre, radius: 1.3 * radius, speed: 4 } });
      rubble.blast(terrain.toWorld(centre), radius, 250);
      this.#flashes.push({ centre, radius, age: 0 });
    } else if (this.tool === "Crumble") {
      terrain.apply({ crumble: { shape } });
    } else {
      const material = terrain.materials.indexOf(this.tool.toLowerCase());
      if (material < 0) {
        notify(`This recipe has no material called ${this.tool.toLowerCase()}.`);
        return;
      }
      terrain.apply({ fill: { shape: { circle: { centre, radius: radius / 2 } }, material } });
    }
  }

  #remember(terrain: SideTerrain): void {
    this.#future = [];
    this.#past.push(terrain.snapshot());
    while (this.#past.length > 1 && this.#past.reduce((sum, own) => sum + own.length, 0) > MAX_HISTORY_BYTES) this.#past.shift();
  }

  #step(from: Uint8Array[], to: Uint8Array[], verb: string): void {
    const snapshot = from.pop();
    if (!snapshot || !this.terrain) {
      notify(`There is nothing to ${verb}.`);
      return;
    }
    to.push(this.terrain.snapshot());
    this.terrain.restore(snapshot);
    this.#sinceUse = 2 * STROKE;
    this.revision++;
  }

  undo(): void {
    this.#step(this.#past, this.#future, "undo");
  }

  redo(): void {
    this.#step(this.#future, this.#past, "redo");
  }

  drag(right: number, down: number): void {
    const [size, by] = [this.terrain?.size ?? [0, 0], [right, down]];
    this.#centre = this.#centre.map((own, axis) =>
      Math.min(Math.max(own - (by[axis] ?? 0) / this.#scale, 0), size[axis] ?? 0),
    ) as [number, number];
  }

  zoom(factor: number, x: number, y: number): void {
    const before = this.#toPixels(x, y);
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 0.5), 40);
    const after = this.#toPixels(x, y);
    this.drag((after[0] - before[0]) * this.#scale, (after[1] - before[1]) * this.#scale);
  }
}
