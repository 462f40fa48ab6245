// Lowers the quality, one rung at a time, while frames are slow.

import type { LookOptions } from "terrane/three";

export interface Rung {
  name: string;
  look: LookOptions;
  /** The most pixels that are drawn. */
  pixels: number;
  hasShadows: boolean;
}

const RUNGS: readonly Rung[] = [
  { name: "high", look: { quality: "high", detail: 1, propDetail: 1, groundCover: true }, pixels: 4e6, hasShadows: true },
  { name: "medium", look: { quality: "medium", detail: 1, propDetail: 1, groundCover: true }, pixels: 2.1e6, hasShadows: true },
  { name: "low", look: { quality: "low", detail: 0.7, propDetail: 0.8, groundCover: true }, pixels: 1e6, hasShadows: true },
  { name: "lowest", look: { quality: "low", detail: 0.4, propDetail: 0.5, groundCover: false }, pixels: 4e5, hasShadows: false },
];
/** In seconds. A device that saves power draws 30 frames a second, however light they are. */
const SLOW = 1 / 24;
const VERY_SLOW = 1 / 6;
/** In seconds: how long frames are watched before each verdict. */
const WATCH = 2;

export class Governor {
  #at: number;
  #isAutomatic = true;
  #frames: number[] = [];

  constructor(hasGpu: boolean) {
    const isPhone = matchMedia("(pointer: coarse)").matches;
    this.#at = hasGpu ? (isPhone ? 2 : 1) : RUNGS.length - 1;
  }

  get rung(): Rung {
    return RUNGS[this.#at] as Rung;
  }

  /** A rung's name, or any other word to go on from this one by itself. */
  choose(name: string): void {
    const at = RUNGS.findIndex((own) => own.name === name);
    this.#isAutomatic = at < 0;
    this.#at = at < 0 ? this.#at : at;
    this.#frames = [];
  }

  /** Notes the time of a frame, and says whether the rung has changed. */
  watch(seconds: number): boolean {
    if (!this.#isAutomatic || this.#at === RUNGS.length - 1) return false;
    this.#frames.push(seconds);
    if (this.#frames.length < 5 || this.#frames.reduce((sum, own) => sum + own) < WATCH) return false;
    // The median, since compiling shaders makes a few frames very long on any device.
    const usual = this.#frames.sort((a, b) => a - b)[this.#frames.length >> 1] ?? 0;
    this.#frames = [];
    if (usual > SLOW) this.#at = usual > VERY_SLOW ? RUNGS.length - 1 : this.#at + 1;
    return usual > SLOW;
  }
}
