// The navmesh around a point, drawn over the ground.

import { around, type Navmesh, type Point } from "terrane";
import {
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
} from "three";

/** In tiles. */
const REACH = 2;
/** In metres: how closely it follows the ground, and how far above that it is drawn. */
const TOLERANCE = 0.2;
const LIFT = 0.3;
/** In milliseconds: the time for new tiles in one frame, and how often those that edits changed are looked for. */
const BUDGET = 4;
const RECHECK = 300;

const FILL = new MeshBasicMaterial({
  color: "#18c8ff",
  transparent: true,
  opacity: 0.4,
  depthWrite: false,
  side: DoubleSide,
  toneMapped: false,
  fog: false,
});
const EDGES = new LineBasicMaterial({ color: "#04384f", transparent: true, opacity: 0.6, toneMapped: false, fog: false });

function geometry(points: number[]): BufferGeometry {
  return new BufferGeometry().setAttribute("position", new Float32BufferAttribute(points, 3));
}

export class NavmeshOverlay extends Group {
  /** Each has the hash of the edits that it was built from. */
  #tiles = new Map<string, { parts: (Mesh | LineSegments)[]; hash: string; checkedAt: number }>();

  reset(): void {
    for (const key of this.#tiles.keys()) this.#drop(key);
  }

  #drop(key: string): void {
    for (const part of this.#tiles.get(key)?.parts ?? []) part.removeFromParent().geometry.dispose();
    this.#tiles.delete(key);
  }

  update(navmesh: Navmesh, [x, z]: Point, seconds: number): void {
    const [side, started] = [navmesh.tileSize, performance.now()];
    const steps = Array.from({ length: 2 * REACH + 1 }, (_, at) => at - REACH);
    const offsets = steps
      .flatMap((south) => steps.map((east): Point => [east, south]))
      .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
    const corners = offsets.map(
      ([east, south]): Point => [(Math.floor(x / side) + east) * side, (Math.floor(z / side) + south) * side],
    );
    for (const key of this.#tiles.keys()) if (!corners.some((own) => String(own) === key)) this.#drop(key);
    for (const corner of corners) {
      const [key, [west, north]] = [String(corner), corner];
      const known = this.#tiles.get(key);
      if (known && started - known.checkedAt < RECHECK) continue;
      // Just inside the tile, or its neighbours would be listed too.
      const area = around([west + side / 2, north + side / 2], 0.499 * side);
      const hash = navmesh.world.regionHash(area);
      if (known?.hash === hash) {
        known.checkedAt = started;
        continue;
      }
      const [triangles, edges]: [number[], number[]] = [[], []];
      for (const polygon of navmesh.polygons(area, { tolerance: TOLERANCE * navmesh.world.spacing })) {
        const points = polygon.map(([x, y, z]) => [x - west, y + LIFT, z - north]);
        points.forEach((point, at) => {
          const next = points[(at + 1) % points.length] ?? [];
          edges.push(...point, ...next);
          if (at > 0 && at < points.length - 1) triangles.push(...(points[0] ?? []), ...point, ...next);
        });
      }
      const parts = [new Mesh(geometry(triangles), FILL), new LineSegments(geometry(edges), EDGES)];
      for (const part of parts) this.add(part.translateX(west).translateZ(north));
      this.#drop(key);
      this.#tiles.set(key, { parts, hash, checkedAt: started });
      if (performance.now() - started > Math.max(BUDGET, 250 * seconds)) return;
    }
  }
}
