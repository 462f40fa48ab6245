// The view's sun, sky light and haze as three.js's own, so that a game's meshes have them too.

import { Fog, Group, HemisphereLight, type IUniform, Matrix4, type Vector3 } from "three";
import { SunLight } from "three/addons/lights/SunLight.js";
import type { Globals } from "./globals.js";

/** By quality: the metres that the sun's two shadow maps reach, and their side in texels. */
const SHADOWS = [
  [60, 1024],
  [180, 2048],
  [400, 2048],
] as const;

const shift = new Matrix4();

export class Daylight extends Group {
  readonly sun = new SunLight();
  readonly ambient = new HemisphereLight();
  readonly fog = new Fog(0, 0);

  constructor() {
    super();
    this.sun.castShadow = true;
    this.sun.shadow.normalBias = 0.08;
    // A white face that is square to a light of π shows as white.
    this.sun.intensity = this.ambient.intensity = Math.PI;
    this.add(this.sun, this.ambient);
  }

  setQuality(quality: number): void {
    const [reach, side] = SHADOWS[quality] ?? SHADOWS[0];
    this.sun.shadow.camera.far = reach;
    this.sun.shadow.mapSize.set(side, side);
  }

  follow({ light, sunlight, ambient, fog }: Globals): void {
    this.sun.position.fromArray(light);
    this.sun.color.fromArray(sunlight);
    this.ambient.color.fromArray(ambient);
    this.ambient.groundColor.fromArray(ambient).multiplyScalar(0.55);
    // three.js adds its fog after it has mapped tones.
    this.fog.color.fromArray(fog.map((own) => own / (1 + own)));
    this.fog.far = 2 / Math.max(fog[3] ?? 0, 1e-9);
  }

  /** Those of its two cascades, for places from `origin`. three.js fits them as it draws, so they are worked out when read. */
  shadowMatrices(origin: Vector3): IUniform<Matrix4[]> {
    const [{ shadow }, matrices] = [this.sun, [new Matrix4(), new Matrix4()]];
    return {
      get value() {
        shift.makeTranslation(origin);
        return matrices.map((own, cascade) => own.multiplyMatrices(shadow.getMatrix(cascade), shift));
      },
    };
  }
}
