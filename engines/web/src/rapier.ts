// Keeps a world of Rapier's JavaScript build in step with the ground. It needs only the calls named here, so it
// imports neither of Rapier's packages.

import type { Change, ColliderShape } from "./changes.js";
import { Stream, type StreamOptions } from "./stream.js";
import type { Position } from "./types.js";
import type { World } from "./world.js";

interface Vector {
  x: number;
  y: number;
  z: number;
}

interface Description {
  setTranslation(x: number, y: number, z: number): unknown;
}

/** The module `@dimforge/rapier3d`, or its `-compat` twin. */
export interface RapierModule<Desc> {
  ColliderDesc: {
    heightfield(rows: number, columns: number, heights: Float32Array, scale: Vector, flags?: number): Desc;
    trimesh(vertices: Float32Array, indices: Uint32Array): Desc;
    cylinder(halfHeight: number, radius: number): Desc;
  };
  HeightFieldFlags: { FIX_INTERNAL_EDGES: number };
}

export interface Physics<Desc, Collider> {
  createCollider(description: Desc): Collider;
  removeCollider(collider: Collider, wakeUp: boolean): void;
}

export interface Body {
  isValid(): boolean;
  isDynamic(): boolean;
  translation(): Vector;
  linvel(): Vector;
  setTranslation(to: Vector, wakeUp: boolean): void;
  wakeUp(): void;
}

export interface RapierOptions<Desc> extends Pick<StreamOptions, "worker" | "collisionReach" | "lookAhead" | "volumes"> {
  /** The position of the world that is at Rapier's origin. Rapier has 32-bit floats, so keep it within a few kilometres. */
  origin?: Position;
  /** Sets the friction, the groups and the like of each collider. */
  prepare?: (description: Desc, shape: ColliderShape) => void;
}

/** In metres. A body this near to a collider that changes is woken. */
const WAKE_MARGIN = 4;

/** Gives bodies the ground, tunnels, props and structures around them. It builds on this thread, unless `worker` is set. */
export class RapierGround<Desc extends Description, Collider extends { handle: number }> {
  #rapier: RapierModule<Desc>;
  #physics: Physics<Desc, Collider>;
  #stream: Stream;
  #origin: Position;
  #prepare: RapierOptions<Desc>["prepare"];
  /** By their observers. */
  #bodies = new Map<number, Body>();
  #tiles = new Map<number, Collider[]>();
  #shapes = new Map<number, ColliderShape>();

  constructor(
    rapier: RapierModule<Desc>,
    physics: Physics<Desc, Collider>,
    world: World,
    options: RapierOptions<NoInfer<Desc>> = {},
  ) {
    const { origin = [0, 0, 0], prepare, ...stream } = options;
    this.#rapier = rapier;
    this.#physics = physics;
    this.#origin = origin;
    this.#prepare = prepare;
    this.#stream = new Stream(world, { worker: false, volumes: true, ...stream });
  }

  /** Keeps ground around a body, until it is let go or removed from Rapier. */
  follow(body: Body): void {
    this.#bodies.set(this.#stream.addBody(this.#positionOf(body)), body);
  }

  letGo(body: Body): void {
    for (const [observer, own] of this.#bodies) {
      if (own === body && this.#bodies.delete(observer)) this.#stream.removeObserver(observer);
    }
  }

  /** Call it before each step of Rapier. `budget` is in milliseconds. */
  update(budget = 1): void {
    this.#moveObservers();
    for (const change of this.#stream.update(budget)) this.#apply(change);
  }

  /** Resolves when every body has its ground. For a spawn or a teleport. */
  async load(): Promise<void> {
    this.#moveObservers();
    for await (const change of this.#stream.load()) this.#apply(change);
  }

  /** What one of Rapier's colliders stands for, with the id of its prop or structure; `null` if it is not the ground's. */
  shapeOf(collider: Collider): ColliderShape | null {
    return this.#shapes.get(collider.handle) ?? null;
  }

  /** Removes its colliders. */
  dispose(): void {
    for (const id of this.#tiles.keys()) this.#apply({ type: "removeCollider", collider: id });
    this.#stream.dispose();
  }

  #positionOf(body: Body): Position {
    const [{ x, y, z }, origin] = [body.translation(), this.#origin];
    return [x + origin[0], y + origin[1], z + origin[2]];
  }

  #moveObservers(): void {
    for (const [observer, body] of this.#bodies) {
      if (!body.isValid()) {
        this.letGo(body);
        continue;
      }
      const { x, y, z } = body.linvel();
      this.#stream.moveObserver(observer, this.#positionOf(body), [x, y, z]);
    }
  }

  #describe(shape: ColliderShape): Desc {
    const { ColliderDesc, HeightFieldFlags } = this.#rapier;
    if (shape.type === "cylinder") return ColliderDesc.cylinder(shape.halfHeight, shape.radius);
    if (shape.type === "trimesh") return ColliderDesc.trimesh(shape.vertices, shape.indices);
    const [x, y, z] = shape.scale;
    return ColliderDesc.heightfield(shape.rows, shape.columns, shape.heights, { x, y, z }, HeightFieldFlags.FIX_INTERNAL_EDGES);
  }

  #apply(change: Change): void {
    if (change.type === "removeCollider") {
      for (const collider of this.#tiles.get(change.collider) ?? []) {
        this.#shapes.delete(collider.handle);
        this.#physics.removeCollider(collider, true);
      }
      this.#tiles.delete(change.collider);
    }
    if (change.type !== "addCollider") return;
    const create = (shape: ColliderShape): Collider => {
      const [description, [x, y, z], origin] = [this.#describe(shape), shape.position, this.#origin];
      description.setTranslation(x - origin[0], y - origin[1], z - origin[2]);
      this.#prepare?.(description, shape);
      const collider = this.#physics.createCollider(description);
      this.#shapes.set(collider.handle, shape);
      return collider;
    };
    this.#tiles.set(change.collider, change.shapes.map(create));
    const { min, max } = change.area;
    for (const [observer, body] of this.#bodies) {
      if (!body.isValid() || !body.isDynamic()) continue;
      const [x, , z] = this.#positionOf(body);
      if (Math.max(min[0] - x, x - max[0], min[1] - z, z - max[1]) < WAKE_MARGIN) body.wakeUp();
      const lift = change.lifts.find((own) => own.observer === observer);
      if (lift) body.setTranslation({ ...body.translation(), y: body.translation().y + lift.by }, true);
    }
  }
}
