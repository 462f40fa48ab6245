// Flies the camera, or walks it over the ground, through tunnels and across bridges.

import type { Position, World } from "terrane";
import type { Terrain } from "terrane/three";
import { MathUtils, type PerspectiveCamera, Vector3 } from "three";
import { steering } from "../input.js";

/** In metres. */
const EYE = 1.7;
const STEP = 0.7;
const RADIUS = 0.45;
/** In metres a second, and for gravity in each second. */
const WALK = 5;
const JUMP = 6;
const GRAVITY = 18;
/** In degrees a second. */
const TURN = 80;
/** In seconds. A slow frame is walked in parts of this. */
const MAX_STEP = 1 / 30;
const DOWN: Position = [0, -1, 0];

export class Pilot {
  /** In degrees: clockwise from north, and up from level. */
  heading = 0;
  pitch = 0;
  #isWalking = false;
  #camera: PerspectiveCamera;
  /** Upwards, in metres a second. */
  #rise = 0;

  constructor(camera: PerspectiveCamera) {
    this.#camera = camera;
  }

  get isWalking(): boolean {
    return this.#isWalking;
  }

  setWalking(world: World, isWalking: boolean): void {
    this.#isWalking = isWalking;
    if (isWalking) this.pitch = Math.max(this.pitch, -10);
    this.#land(world);
  }

  /** After the ground has changed under it. A camera that had an `altitude` keeps some of that. */
  surface(world: World, altitude: number): void {
    const { position } = this.#camera;
    const top = Math.max(world.height([position.x, position.z]) ?? -Infinity, world.seaLevel ?? -Infinity);
    if (altitude > 0) position.y = Math.max(position.y, top + Math.min(altitude, 40));
    this.#land(world);
  }

  /** Puts a walker on whatever is under the camera, or with no ground there at the world's start. */
  #land(world: World): void {
    const { position } = this.#camera;
    this.#rise = 0;
    if (!this.#isWalking) return;
    if (world.height([position.x, position.z]) === null) {
      const [x, z] = world.start();
      position.set(x, world.height([x, z]) ?? 0, z).y += 2 * EYE;
    }
    const floor = world.isSolid(position.toArray()) ? null : this.#floorUnder(world, position, 20_000);
    position.y = (floor ?? world.height([position.x, position.z]) ?? position.y) + EYE;
  }

  turn(right: number, up: number): void {
    this.heading = MathUtils.euclideanModulo(this.heading + right, 360);
    this.pitch = MathUtils.clamp(this.pitch + up, -89, 89);
    this.#camera.rotation.set(MathUtils.degToRad(this.pitch), MathUtils.degToRad(-this.heading), 0, "YXZ");
    this.#camera.updateMatrixWorld();
  }

  /** Over the ground as it is drawn, in metres. It is negative in a tunnel. */
  altitude(terrain: Terrain): number {
    const { x, y, z } = this.#camera.position;
    return (
      y -
      Math.max(
        terrain.heightAt([x, z]) ?? terrain.world.seaLevel ?? 0,
        y > (terrain.world.seaLevel ?? y) ? (terrain.world.seaLevel ?? 0) : -1e9,
      )
    );
  }

  /** Along the view, by a share of the altitude. */
  dolly(terrain: Terrain, share: number): void {
    if (!this.#isWalking)
      this.#fly(
        terrain,
        this.#camera.getWorldDirection(new Vector3()).multiplyScalar(share * (12 + 3 * Math.max(this.altitude(terrain), 0))),
      );
  }

  update(terrain: Terrain, seconds: number): void {
    const { right, forward, up, turn, tilt, isFast } = steering();
    this.turn(turn * TURN * seconds, tilt * TURN * seconds);
    const way = new Vector3(right, 0, -forward);
    if (this.#isWalking) {
      way
        .applyAxisAngle(this.#camera.up, MathUtils.degToRad(-this.heading))
        .clampLength(0, 1)
        .multiplyScalar(isFast ? 2 * WALK : WALK);
      for (let left = seconds; left > 0; left -= MAX_STEP) this.#walk(terrain.world, way, up > 0, Math.min(left, MAX_STEP));
    } else {
      const speed = MathUtils.clamp(1.2 * this.altitude(terrain), 10, 1500) * (isFast ? 4 : 1);
      this.#fly(
        terrain,
        way
          .applyQuaternion(this.#camera.quaternion)
          .addScaledVector(this.#camera.up, up)
          .multiplyScalar(speed * seconds),
      );
    }
  }

  #fly(terrain: Terrain, by: Vector3): void {
    const { position } = this.#camera;
    position.add(by).clampScalar(-9e9, 9e9).setY(Math.min(position.y, 60_000));
    const drawn = terrain.heightAt([position.x, position.z]);
    // The world is asked only near the ground, since a place that it has not met can take it a while.
    if (drawn === null || position.y > drawn + 1 || !terrain.world.isSolid([position.x, position.y - 0.6, position.z])) return;
    const wasInTunnel =
      drawn - position.y > 2 + by.length() &&
      !terrain.world.isSolid([position.x - by.x, position.y - by.y - 0.6, position.z - by.z]);
    if (wasInTunnel) position.sub(by);
    else position.y = Math.max(position.y, (terrain.world.height([position.x, position.z]) ?? drawn) + 0.7);
  }

  #floorUnder(world: World, from: Vector3, reach: number): number | null {
    return world.raycast(from.toArray(), DOWN, reach, { hitsProps: false })?.position[1] ?? null;
  }

  #confine({ bounds }: World): void {
    const { position } = this.#camera;
    if (bounds)
      position.clamp(
        new Vector3(bounds.min[0] + RADIUS, -1e9, bounds.min[1] + RADIUS),
        new Vector3(bounds.max[0] - RADIUS, 1e9, bounds.max[1] - RADIUS),
      );
  }

  #walk(world: World, velocity: Vector3, wantsJump: boolean, seconds: number): void {
    const { position } = this.#camera;
    const knee = (): Vector3 => position.clone().setY(position.y - EYE + STEP);
    const by = velocity.clone().multiplyScalar(seconds);
    // It slides along what it meets, and stops in a corner.
    for (let tries = 0; by.lengthSq() > 1e-9; tries++) {
      const wall = [knee(), position]
        .map((from) => world.raycast(from.toArray(), by.toArray(), by.length() + RADIUS))
        .find((hit) => hit && hit.normal[1] < 0.55);
      if (!wall) break;
      if (tries > 0) by.set(0, 0, 0);
      else by.projectOnPlane(new Vector3(wall.normal[0], 0, wall.normal[2]));
    }
    position.add(by);
    this.#confine(world);
    // Ground that has been raised over it lifts it.
    if (world.isSolid(knee().toArray())) {
      const inside = world.isSolid(position.toArray()) ? null : this.#floorUnder(world, position, EYE);
      position.y = (inside ?? world.height([position.x, position.z]) ?? position.y) + EYE;
    }
    const ground = world.ground([position.x, position.z]);
    const afloat = ground?.waterLevel != null && position.y > ground.height ? ground.waterLevel + 0.4 - EYE : -Infinity;
    const floor = Math.max(this.#floorUnder(world, knee(), 60) ?? -Infinity, afloat);
    const isStanding = this.#rise <= 0 && position.y - EYE < floor + 0.3;
    this.#rise = isStanding ? (wantsJump ? JUMP : 0) : Math.max(this.#rise - GRAVITY * seconds, -50);
    position.y = Math.max(isStanding ? floor + EYE : position.y + this.#rise * seconds, floor + EYE);
    if (this.#rise > 0 && world.isSolid([position.x, position.y + 0.3, position.z])) this.#rise = 0;
  }
}
