// Lets loose pieces fall and tumble under Rapier, and makes them ground again where they come to rest.

import RAPIER from "@dimforge/rapier2d-compat";
import type { SideChange, SideTerrain, Vector2 } from "terrane";

/** In seconds: one step, and how long a piece lies still before it is merged. */
const STEP = 1 / 60;
const REST = 0.6;
/** In pixels a second: a piece that is slower lies still. Gravity is that much more in each second. */
const STILL = 3;
const GRAVITY = 700;

await RAPIER.init();

export class Rubble {
  #terrain: SideTerrain;
  #physics: RAPIER.World;
  #walls = new Map<string, RAPIER.Collider[]>();
  /** Each with the seconds that it has lain still. */
  #pieces = new Map<number, { body: RAPIER.RigidBody; still: number }>();
  #owed = 0;

  constructor(terrain: SideTerrain) {
    this.#terrain = terrain;
    this.#physics = new RAPIER.World({ x: 0, y: -GRAVITY / terrain.pixelsPerUnit });
  }

  /** Pushes pieces away from a point of the world, at `speed` pixels a second within `radius` pixels. */
  blast([x, y]: Vector2, radius: number, speed: number): void {
    const { pixelsPerUnit } = this.#terrain;
    this.#follow();
    for (const { body } of this.#pieces.values()) {
      const centre = body.worldCom();
      const away = Math.max(Math.hypot(centre.x - x, centre.y - y), 1e-3);
      const push = ((speed / pixelsPerUnit) * body.mass() * Math.min(radius / pixelsPerUnit / away, 1) ** 2) / away;
      body.applyImpulse({ x: (centre.x - x) * push, y: (centre.y - y) * push }, true);
    }
  }

  /** Says whether it merged or discarded a piece. */
  update(seconds: number): boolean {
    this.#follow();
    if (this.#pieces.size === 0) return false;
    const terrain = this.#terrain;
    let hasEdited = false;
    for (this.#owed += seconds; this.#owed >= STEP; this.#owed -= STEP) this.#physics.step();
    for (const [fragment, piece] of this.#pieces) {
      const [{ x, y }, velocity] = [piece.body.translation(), piece.body.linvel()];
      const pose = { position: [x, y], angle: piece.body.rotation() } as const;
      const isStill = Math.hypot(velocity.x, velocity.y, piece.body.angvel()) * terrain.pixelsPerUnit < STILL;
      piece.still = isStill ? piece.still + seconds : 0;
      terrain.moveFragment(fragment, pose);
      const isLost = terrain.toPixels([x, y])[1] > 2 * terrain.size[1];
      if (!isLost && piece.still <= REST) continue;
      terrain.apply(isLost ? { discard: { fragment } } : { merge: { fragment, placement: terrain.placement(pose) } });
      hasEdited = true;
    }
    return hasEdited;
  }

  #follow(): void {
    for (const change of this.#terrain.changes(this)) this.#apply(change);
  }

  #apply(change: SideChange): void {
    const [physics, terrain] = [this.#physics, this.#terrain];
    if (change.type === "reset") {
      for (const wall of [...this.#walls.values()].flat()) physics.removeCollider(wall, false);
      for (const { body } of this.#pieces.values()) physics.removeRigidBody(body);
      this.#walls.clear();
      this.#pieces.clear();
    } else if (change.type === "tile") {
      if (!change.outline) return;
      for (const wall of this.#walls.get(String(change.tile)) ?? []) physics.removeCollider(wall, true);
      const walls = terrain
        .outline(change.tile)
        .map((line) => physics.createCollider(RAPIER.ColliderDesc.polyline(line).setFriction(0.9)));
      this.#walls.set(String(change.tile), walls);
    } else if (change.type !== "moveFragment") {
      const old = this.#pieces.get(change.fragment)?.body;
      const velocity = old?.linvel() ?? { x: 0, y: 0 };
      if (old) physics.removeRigidBody(old);
      this.#pieces.delete(change.fragment);
      if (change.type === "removeFragment") return;
      const { pose, convexParts } = terrain.fragment(change.fragment);
      const description = RAPIER.RigidBodyDesc.dynamic()
        .setTranslation(...pose.position)
        .setRotation(pose.angle);
      const body = physics.createRigidBody(
        description.setLinvel(velocity.x, velocity.y).setAngularDamping(0.5).setCcdEnabled(true),
      );
      for (const part of convexParts) {
        const hull = RAPIER.ColliderDesc.convexHull(part);
        if (hull) physics.createCollider(hull.setFriction(0.9), body);
      }
      this.#pieces.set(change.fragment, { body, still: 0 });
    }
  }

  dispose(): void {
    this.#physics.free();
  }
}
