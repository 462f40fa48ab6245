// The page on which the map is painted.

import { byId, fillChoices, press } from "../page.js";
import { BRUSHES, type Brush, PaintedMap, SIDE } from "./painted-map.js";

/** In milliseconds: the time between two dabs of a held brush, and between two worlds during one stroke. */
const DAB = 60;
const FOLLOW = 1500;
/** That can be undone. */
const MAX_STROKES = 100;

export class Painter {
  #canvas = byId<HTMLCanvasElement>("map");
  #map = new PaintedMap();
  #past: Uint8Array[] = [];
  #brush: Brush = "Raise";
  #at: [number, number] = [SIDE / 2, SIDE / 2];
  #timer: number | undefined;
  #sentAt = 0;
  #change: () => void;

  constructor(change: () => void) {
    const [canvas, brushes] = [this.#canvas, byId("brushes")];
    const choose = (name: string): void => {
      this.#brush = name as Brush;
      press(brushes, (button) => button.name === name);
    };
    this.#change = change;
    fillChoices(brushes, BRUSHES, choose);
    choose(this.#brush);
    canvas.width = canvas.height = SIDE;
    canvas.onpointermove = canvas.onpointerdown = (event) => {
      this.#at = [(event.offsetX / canvas.clientWidth) * SIDE, (event.offsetY / canvas.clientHeight) * SIDE];
      if (event.type === "pointerdown") {
        this.#remember();
        canvas.setPointerCapture(event.pointerId);
        clearInterval(this.#timer);
        this.#timer = window.setInterval(() => this.#dab(), DAB);
        this.#sentAt = performance.now();
      }
      if (event.type === "pointerdown" || (this.#timer !== undefined && !["Raise", "Lower"].includes(this.#brush))) this.#dab();
      else this.#draw();
    };
    canvas.onlostpointercapture = () => {
      clearInterval(this.#timer);
      this.#timer = undefined;
      change();
    };
    canvas.onkeydown = (event) => {
      const step = { ArrowLeft: [-4, 0], ArrowRight: [4, 0], ArrowUp: [0, -4], ArrowDown: [0, 4] }[event.key];
      if (step) this.#at = this.#at.map((own, axis) => Math.min(Math.max(own + (step[axis] ?? 0), 0), SIDE)) as [number, number];
      if (event.key === "Enter" && !event.repeat) this.#remember();
      if (event.key === "Enter") this.#dab();
      if (step) event.preventDefault();
      this.#draw();
    };
    canvas.onkeyup = ({ key }) => key === "Enter" && change();
    byId("unpaint").onclick = () => this.#replace(this.#past.pop());
    byId("new-map").onclick = () => {
      this.#remember();
      this.#replace(new PaintedMap().toFile());
    };
    this.#draw();
  }

  get file(): Uint8Array {
    return this.#map.toFile();
  }

  /** Takes up the map of a world that was saved. */
  set(file: Uint8Array): void {
    this.#map = new PaintedMap(file);
    this.#draw();
  }

  #remember(): void {
    this.#past = [...this.#past.slice(1 - MAX_STROKES), this.file];
  }

  #replace(file?: Uint8Array): void {
    if (!file) return;
    this.set(file);
    this.#change();
  }

  get #radius(): number {
    return byId<HTMLInputElement>("brush-size").valueAsNumber;
  }

  #dab(): void {
    this.#map.paint(this.#brush, ...this.#at, this.#radius);
    this.#draw();
    if (this.#timer === undefined || performance.now() - this.#sentAt < FOLLOW) return;
    this.#sentAt = performance.now();
    this.#change();
  }

  #draw(): void {
    const pen = this.#canvas.getContext("2d");
    if (!pen) return;
    pen.putImageData(this.#map.toPicture(), 0, 0);
    pen.strokeStyle = "#fff9";
    pen.beginPath();
    pen.arc(...this.#at, this.#radius, 0, 2 * Math.PI);
    pen.stroke();
  }
}
