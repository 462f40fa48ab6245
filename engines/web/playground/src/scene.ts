// What the page needs of the 3D view and of the side view.

import type { SideTerrain, World } from "terrane";

export type Ground = World | SideTerrain;

export interface Tool {
  name: string;
  hint: string;
}

export interface Showing {
  /** From `Scene.camera`. Without it, the scene chooses a view. */
  camera?: number[];
  /** Whether it is the same place, with another recipe. The camera then stays. */
  isRevision?: boolean;
  /** The preset that it is, if it has that one's own seed. */
  preset?: string;
}

export interface Scene<Own extends Ground = Ground> {
  readonly canvas: HTMLCanvasElement;
  readonly tools: readonly Tool[];
  tool: string;
  /** From 1 to 10. */
  size: number;
  /** Changes whenever there is something new to save. */
  readonly revision: number;
  /** For the link. */
  readonly camera: number[];
  show(ground: Own, showing: Showing): void;
  /** `seconds` have passed since the last. */
  frame(seconds: number): void;
  /** Uses the tool at a point of the canvas, in CSS pixels. */
  use(x: number, y: number): void;
  drag(right: number, down: number): void;
  /** By a factor, about a point of the canvas. */
  zoom(factor: number, x: number, y: number): void;
  undo(): void;
  redo(): void;
}
