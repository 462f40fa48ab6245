// One draw of a view.

import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  type Camera,
  InstancedBufferGeometry,
  type IUniform,
  type Matrix4,
  Mesh,
  type ShaderMaterial,
  Sphere,
  Vector3,
} from "three";
import type { Position } from "../types.js";
import type { Finish } from "./materials.js";
import type { Bounds, GeometryData } from "./messages.js";

export function toGeometry({ attributes, indices }: GeometryData, isInstanced = false): BufferGeometry {
  const geometry = isInstanced ? new InstancedBufferGeometry() : new BufferGeometry();
  for (const { name, size, array } of attributes) {
    geometry.setAttribute(name, new BufferAttribute(array, size, !(array instanceof Float32Array)));
  }
  return geometry.setIndex(new BufferAttribute(indices, 1));
}

const box = new Box3();
const place = new Vector3();
const NO_GEOMETRY = new BufferGeometry();

export class Piece extends Mesh<BufferGeometry, ShaderMaterial> {
  /** three.js culls and sorts by this in place of the geometry's, which only a shader gives its true shape. */
  boundingSphere = new Sphere();
  /** What its material's uniforms are while it is drawn. Pieces may share one of these. */
  values: Record<string, unknown> = {};
  /** If its geometry is instanced. */
  instanceCount = 0;
  #origin: Vector3;

  /** `origin` is the view's, which may move. */
  constructor(origin: Vector3, { material, caster }: Finish, geometry = NO_GEOMETRY) {
    super(geometry, material);
    this.#origin = origin;
    this.customDepthMaterial = caster;
    this.castShadow = caster !== undefined;
    this.receiveShadow = true;
    this.matrixAutoUpdate = this.matrixWorldAutoUpdate = false;
  }

  /** `bounds` are from `position`, and count before `scale`. */
  place([x, y, z]: Position, [min, max]: Bounds, scale = 1): this {
    this.matrixWorld.makeScale(scale, scale, scale).setPosition(x, y, z);
    box.min.fromArray(min);
    box.max.fromArray(max);
    box.getBoundingSphere(this.boundingSphere);
    return this;
  }

  override onBeforeRender(_renderer: unknown, _scene: unknown, camera: Camera): void {
    this.#prepare(this.material, camera);
  }

  override onBeforeShadow(
    _renderer: unknown,
    _scene: unknown,
    _camera: Camera,
    camera: Camera,
    _geometry: unknown,
    material: unknown,
  ): void {
    if (material === this.customDepthMaterial) this.#prepare(material as ShaderMaterial, camera);
  }

  #prepare(material: ShaderMaterial, camera: Camera): void {
    const { uniforms } = material;
    const { u_model, u_camera } = uniforms as { u_model: IUniform<Matrix4>; u_camera: IUniform<Vector3> };
    const model = u_model.value.copy(this.matrixWorld);
    model.setPosition(place.setFromMatrixPosition(model).sub(this.#origin));
    u_camera.value.setFromMatrixPosition(camera.matrixWorld).sub(this.#origin);
    for (const name in this.values) {
      const uniform = uniforms[name];
      if (uniform) uniform.value = this.values[name];
    }
    if (this.geometry instanceof InstancedBufferGeometry) this.geometry.instanceCount = this.instanceCount;
    material.uniformsNeedUpdate = true;
  }

  /** Its geometry is not the shape that is drawn. `World.raycast` finds that. */
  override raycast(): void {}
}
