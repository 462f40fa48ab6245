// Agents that stroll about until they are called.

import { Crowd, type Navmesh, type Position } from "terrane";
import {
  CapsuleGeometry,
  Color,
  Group,
  InstancedMesh,
  Matrix4,
  MeshStandardMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { notify } from "../page.js";

const MAX_AGENTS = 400;
/** In metres: how far one strolls. */
const STROLL = 25;
/** In seconds: how long they stay where they were called to. */
const STAY = 40;

export class Walkers extends Group {
  crowd: Crowd | undefined;
  #bodies = new InstancedMesh(
    new CapsuleGeometry(0.3, 0.8, 4, 10).translate(0, 0.7, 0),
    new MeshStandardMaterial({ roughness: 0.8 }),
    MAX_AGENTS,
  );
  #heads = new InstancedMesh(
    new SphereGeometry(0.22, 10, 8).translate(0, 1.58, 0),
    new MeshStandardMaterial({ color: "#e8b98f" }),
    MAX_AGENTS,
  );
  #seconds = 0;
  #calledAt = -STAY;

  constructor() {
    super();
    for (let at = 0; at < MAX_AGENTS; at++) this.#bodies.setColorAt(at, new Color().setHSL((0.93 + 0.382 * at) % 1, 0.85, 0.5));
    for (const mesh of [this.#bodies, this.#heads]) {
      this.add(Object.assign(mesh, { count: 0, frustumCulled: false, castShadow: true, receiveShadow: true }));
    }
  }

  /** For another world. */
  reset(): void {
    this.crowd = undefined;
    this.#bodies.count = this.#heads.count = 0;
  }

  place(navmesh: Navmesh, at: Position, count: number): void {
    this.crowd ??= new Crowd(navmesh);
    const room = MAX_AGENTS - this.crowd.agents().length;
    if (room === 0) {
      notify(`The playground stops at ${MAX_AGENTS} agents.`);
      return;
    }
    if (!navmesh.nearestPoint(at, 8)) {
      notify("Nobody could stand there: it is too steep, or under water.");
      return;
    }
    for (let number = 0; number < Math.min(count, room); number++) {
      const [angle, away] = [2.4 * number, 1.1 * Math.sqrt(number)];
      const spot = navmesh.nearestPoint([at[0] + away * Math.cos(angle), at[1], at[2] + away * Math.sin(angle)], 12);
      if (spot) this.crowd.add(spot, { speed: 2.2 + Math.random() });
    }
    this.position.fromArray(at);
  }

  call(to: Position): void {
    if (!this.crowd) {
      notify("Place some agents first.");
      return;
    }
    this.#calledAt = this.#seconds;
    for (const { id } of this.crowd.agents()) this.crowd.goTo(id, to);
  }

  update(seconds: number): void {
    if (!this.crowd) return;
    this.#seconds += seconds;
    this.crowd.update(seconds, Math.max(2, 100 * seconds));
    const agents = this.crowd.agents();
    const [matrix, place, lean, one] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];
    agents.forEach(({ id, position, velocity: [east, south], state }, at) => {
      const isFree = ["idle", "arrived", "blocked"].includes(state) && this.#seconds > this.#calledAt + STAY;
      if (isFree && Math.random() < seconds / 2) {
        this.crowd?.goTo(id, [position[0] + STROLL * (2 * Math.random() - 1), position[2] + STROLL * (2 * Math.random() - 1)]);
      }
      place.fromArray(position).sub(this.position).y +=
        0.03 * Math.hypot(east, south) * Math.abs(Math.sin(7 * this.#seconds + id));
      matrix.compose(place, lean.set(0.025 * south, 0, -0.025 * east, 1).normalize(), one);
      this.#bodies.setMatrixAt(at, matrix);
      this.#heads.setMatrixAt(at, matrix);
    });
    for (const mesh of [this.#bodies, this.#heads]) {
      mesh.count = agents.length;
      mesh.instanceMatrix.needsUpdate = true;
    }
  }
}
