// Draws a side view's ground, pieces and grains, in its pixels.

import type { Pose, SideTerrain, Vector2 } from "terrane";
import { make } from "../page.js";

function image(rgba: Uint8Array<ArrayBuffer>, [width, height]: Vector2): ImageData {
  return new ImageData(new Uint8ClampedArray(rgba.buffer), width, height);
}

export class Picture {
  #terrain: SideTerrain;
  #ground: HTMLCanvasElement;
  /** `corner` is the top left of its picture, in pixels from its pose. */
  #pieces = new Map<number, { canvas: HTMLCanvasElement; corner: Vector2; pose: Pose }>();

  constructor(terrain: SideTerrain) {
    this.#terrain = terrain;
    this.#ground = make("canvas", { width: terrain.size[0], height: terrain.size[1] });
  }

  #follow(): void {
    const [terrain, pen] = [this.#terrain, this.#ground.getContext("2d")];
    for (const change of terrain.changes(this)) {
      if (change.type === "reset") {
        pen?.clearRect(0, 0, ...terrain.size);
        this.#pieces.clear();
      } else if (change.type === "tile") {
        if (change.pixels) pen?.putImageData(image(terrain.draw(change.region), change.region.size), ...change.region.min);
      } else if (change.type === "moveFragment") {
        Object.assign(this.#pieces.get(change.fragment) ?? {}, { pose: change.pose });
      } else if (change.type === "removeFragment") {
        this.#pieces.delete(change.fragment);
      } else {
        const { size, rgba, mesh, pose } = terrain.fragment(change.fragment);
        const [[x = 0, y = 0], [u = 0, v = 0]] = [mesh.positions, mesh.uvs];
        const canvas = make("canvas", { width: size[0], height: size[1] });
        canvas.getContext("2d")?.putImageData(image(rgba, size), 0, 0);
        const corner: Vector2 = [x * terrain.pixelsPerUnit - u * size[0], -y * terrain.pixelsPerUnit - v * size[1]];
        this.#pieces.set(change.fragment, { canvas, corner, pose });
      }
    }
  }

  draw(pen: CanvasRenderingContext2D): void {
    const terrain = this.#terrain;
    const [originX, originY] = terrain.toPixels([0, 0]);
    const place = (x: number, y: number): Vector2 => [
      originX + 0.5 + x * terrain.pixelsPerUnit,
      originY + 0.5 - y * terrain.pixelsPerUnit,
    ];
    this.#follow();
    pen.drawImage(this.#ground, 0, 0);
    for (const { canvas, corner, pose } of this.#pieces.values()) {
      pen.save();
      pen.translate(...place(...pose.position));
      pen.rotate(-pose.angle);
      pen.drawImage(canvas, ...corner);
      pen.restore();
    }
    const { positions, colours } = terrain.grains();
    const count = positions.length / 2;
    // A few thousand look like any number.
    for (let at = 0; at < count; at += Math.ceil(count / 6000)) {
      const [x, y] = place(positions[2 * at] ?? 0, positions[2 * at + 1] ?? 0);
      pen.fillStyle = `rgb(${colours.subarray(4 * at, 4 * at + 3)})`;
      pen.fillRect(x - 1, y - 1, 2, 2);
    }
  }
}
