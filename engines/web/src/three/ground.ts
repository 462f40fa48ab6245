// A view's chunks, with their water, their volumes, their fine shading and the cover that grows on them.

import { type BufferGeometry, type DataTexture, Group, type Vector3, type WebGLRenderer } from "three";
import type { Point, Position } from "../types.js";
import type { Materials } from "./materials.js";
import { type AddChunk, type Four, type GeometryData, type GroundMessage, records } from "./messages.js";
import { Piece, toGeometry } from "./piece.js";
import { flat, rewrite } from "./textures.js";

/** See `State` and `Square` in ground.rs. */
type State = [chunk: number, ...morph: Four, fade: number, ...ownPage: Four, ...parentPage: Four];
type Square = [chunk: number, level: number, x: number, z: number, side: number, low: number, high: number];

interface Chunk {
  origin: Position;
  side: number;
  level: number;
  piece: Piece;
  planes: DataTexture;
  ownGrid?: BufferGeometry;
  water?: Piece;
}

export interface Kit {
  renderer: WebGLRenderer;
  materials: Materials;
  /** The view's. */
  origin: Vector3;
}

export class Ground extends Group {
  #kit: Kit;
  #grids: BufferGeometry[];
  #planesSize: Point;
  #chunks = new Map<number, Chunk>();
  #volumes = new Map<number, Piece>();
  #pages: DataTexture[] = [];
  #blades: BufferGeometry[] = [];
  /** Those that are not in use are hidden. */
  #lawns: Piece[] = [];

  constructor(kit: Kit, grids: GeometryData[], planesSize: Point) {
    super();
    this.#kit = kit;
    this.#grids = grids.map((own) => toGeometry(own));
    this.#planesSize = planesSize;
  }

  apply(message: GroundMessage): void {
    const { materials, origin, renderer } = this.#kit;
    switch (message.type) {
      case "addChunk":
        this.#addChunk(message);
        return;
      case "page": {
        const known = this.#pages[message.slot];
        const page = known ?? flat(message.rgba, [2 * message.side, message.side], true);
        if (known) rewrite(known, message.rgba);
        this.#pages[message.slot] = page;
        renderer.initTexture(page);
        return;
      }
      case "states":
        for (const state of records<State>(message.states, 14)) this.#setState(state);
        return;
      case "blades":
        this.#blades[message.level] = toGeometry(message.geometry);
        return;
      case "lawns":
        this.#grow(records<Square>(message.squares, 7));
        return;
      case "removeVolume":
        this.#discard(this.#volumes.get(message.volume));
        this.#volumes.delete(message.volume);
        return;
    }
    const chunk = this.#chunks.get(message.chunk);
    if (!chunk) return;
    switch (message.type) {
      case "showChunk": {
        const { grid } = message;
        chunk.ownGrid?.dispose();
        chunk.ownGrid = typeof grid === "number" ? undefined : toGeometry(grid);
        chunk.piece.geometry = (chunk.ownGrid ?? this.#grids[grid as number]) as BufferGeometry;
        chunk.piece.visible = true;
        return;
      }
      case "hideChunk":
        chunk.piece.visible = false;
        return;
      case "removeChunk":
        this.#chunks.delete(message.chunk);
        this.#free(chunk);
        return;
      case "soak":
        rewrite(chunk.planes, message.planes);
        renderer.initTexture(chunk.planes);
        return;
      case "water":
        this.#discard(chunk.water);
        chunk.water = undefined;
        if (message.geometry && message.bounds) {
          chunk.water = new Piece(origin, materials.water, toGeometry(message.geometry)).place(chunk.origin, message.bounds);
          chunk.piece.add(chunk.water);
        }
        return;
      case "addVolume": {
        const volume = new Piece(origin, materials.volume, toGeometry(message.geometry)).place(chunk.origin, message.bounds);
        volume.values = chunk.piece.values;
        this.#volumes.set(message.volume, volume);
        this.add(volume);
      }
    }
  }

  #addChunk({ chunk, level, origin, side, heights, planes: texels, isPlain, materials }: AddChunk): void {
    const planes = flat(texels, this.#planesSize);
    const piece = new Piece(this.#kit.origin, this.#kit.materials.ground[isPlain[0] ? 1 : 0]);
    piece.place(origin, [
      [0, heights[0], 0],
      [side, heights[1], side],
    ]).visible = false;
    piece.values = {
      u_planes: planes,
      u_size: [side / 64, level],
      u_textured: [Number(!isPlain[0]), Number(isPlain[1])],
      u_first_materials: materials[0],
      u_last_materials: materials[1],
    };
    this.#kit.renderer.initTexture(planes);
    this.#chunks.set(chunk, { origin, side, level, piece, planes });
    this.add(piece);
  }

  #setState([id, nw, ne, sw, se, fade, own, x, z, share, parent, parentX, parentZ, parentShare]: State): void {
    const chunk = this.#chunks.get(id);
    if (!chunk) return;
    const { values } = chunk.piece;
    values.u_morph = [nw, ne, sw, se];
    values.u_fade = [fade, Number(own === parent)];
    values.u_own_page = this.#pages[own] ?? chunk.planes;
    values.u_own_place = [x, z, share, Number(own >= 0)];
    values.u_parent_page = this.#pages[parent] ?? chunk.planes;
    values.u_parent_place = [parentX, parentZ, parentShare, Number(parent >= 0)];
  }

  #grow(squares: Square[]): void {
    for (const piece of this.#lawns) piece.visible = false;
    squares.forEach(([id, level, x, z, side, low, high], at) => {
      const [chunk, blades] = [this.#chunks.get(id), this.#blades[level]];
      const piece = this.#lawns[at] ?? new Piece(this.#kit.origin, this.#kit.materials.cover);
      if (!this.#lawns[at]) this.add(piece);
      this.#lawns[at] = piece;
      if (!chunk || !blades) return;
      const { origin } = this.#kit;
      piece.place(
        [x, 0, z],
        [
          [-0.15, low / side, -0.15],
          [1.15, high / side, 1.15],
        ],
        side,
      ).visible = true;
      piece.geometry = blades;
      piece.values = chunk.piece.values;
      // The view's origin may move while it grows there.
      if (!("u_corner" in piece.values)) {
        const get = (): Point => [chunk.origin[0] - origin.x, chunk.origin[2] - origin.z];
        Object.defineProperty(piece.values, "u_corner", { get, enumerable: true });
      }
    });
  }

  #discard(piece?: Piece): void {
    piece?.removeFromParent().geometry.dispose();
  }

  #free(chunk: Chunk): void {
    this.#discard(chunk.water);
    chunk.piece.removeFromParent();
    chunk.planes.dispose();
    chunk.ownGrid?.dispose();
  }

  #shownAt([x, z]: Point): Chunk | undefined {
    for (const chunk of this.#chunks.values()) {
      const [west, , north] = chunk.origin;
      if (chunk.piece.visible && x >= west && x < west + chunk.side && z >= north && z < north + chunk.side) return chunk;
    }
    return undefined;
  }

  levelAt(point: Point): number | null {
    return this.#shownAt(point)?.level ?? null;
  }

  /** As it would be with no morphing. */
  heightAt(point: Point): number | null {
    const chunk = this.#shownAt(point);
    if (!chunk) return null;
    const [east, south] = [(64 * (point[0] - chunk.origin[0])) / chunk.side, (64 * (point[1] - chunk.origin[2])) / chunk.side];
    // Each vertex has eight words, and the first is its height.
    const words = new Float32Array((chunk.planes.image.data as Uint8Array).buffer);
    const at = (right: number, down: number): number =>
      words[8 * (65 * (Math.floor(south) + down) + Math.floor(east) + right)] ?? 0;
    const [u, v] = [east % 1, south % 1];
    return u + v > 1
      ? at(1, 0) * (1 - v) + at(0, 1) * (1 - u) + at(1, 1) * (u + v - 1)
      : at(1, 0) * u + at(0, 1) * v + at(0, 0) * (1 - u - v);
  }

  override dispose(): void {
    for (const chunk of this.#chunks.values()) this.#free(chunk);
    for (const volume of this.#volumes.values()) this.#discard(volume);
    for (const own of [...this.#grids, ...this.#blades, ...this.#pages]) own.dispose();
  }
}
