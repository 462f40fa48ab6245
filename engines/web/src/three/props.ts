// What stands on a view's ground: props as meshes, forests of impostors, and structures.

import { type BufferGeometry, type DataTexture, Group, Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Position } from "../types.js";
import type { Kit } from "./ground.js";
import { type Bounds, type PropMessage, records } from "./messages.js";
import { Piece, toGeometry } from "./piece.js";
import { instances } from "./textures.js";

type Draw = [mesh: number, first: number, count: number, ...min: [number, number, number], ...max: [number, number, number]];

export class Props extends Group {
  impostors = 0;

  #kit: Kit;
  #meshes: { geometry: BufferGeometry; kind: number }[] = [];
  /** Those that are not in use are hidden. */
  #draws: Piece[] = [];
  #instances: DataTexture | undefined;
  #quad = toGeometry(
    {
      attributes: [{ name: "position", size: 3, array: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0) }],
      indices: Uint16Array.of(0, 1, 2, 2, 1, 3),
    },
    true,
  );
  #stands = new Map<number, Piece>();
  #models = new Map<string, { geometry: BufferGeometry; bounds: Bounds }>();
  #structures = new Map<string, Object3D>();
  /** The game's own, by their names. */
  #ownModels: Map<string | undefined, Object3D>;

  constructor(kit: Kit, ownModels: Readonly<Record<string, Object3D>>) {
    super();
    this.#kit = kit;
    this.#ownModels = new Map(Object.entries(ownModels));
  }

  apply(message: PropMessage): void {
    const { materials, origin } = this.#kit;
    switch (message.type) {
      case "propMesh":
        this.#meshes[message.mesh] = { geometry: toGeometry(message.geometry, true), kind: message.kind };
        return;
      case "props":
        this.#setProps(message.origin, message.instances, records<Draw>(message.draws, 9));
        return;
      case "addTrees": {
        const stand = new Piece(origin, materials.impostor[message.level === 0 ? 0 : 1], this.#quad).place(
          message.origin,
          message.bounds,
        );
        stand.values = { u_instances: this.#upload(message.instances), u_first: 0, u_level: message.level };
        stand.instanceCount = message.instances.length / 12;
        this.impostors += stand.instanceCount;
        this.#stands.set(message.id, stand);
        this.add(stand);
        return;
      }
      case "removeTrees":
        this.#fell(message.id);
        return;
      case "addModel":
        this.#models.set(message.model, { geometry: toGeometry(message.geometry), bounds: message.bounds });
        return;
      case "removeModel":
        this.#models.get(message.model)?.geometry.dispose();
        this.#models.delete(message.model);
        return;
      case "addStructure":
        this.#build(message);
        return;
      case "removeStructure":
        this.#structures.get(message.id)?.removeFromParent();
        this.#structures.delete(message.id);
    }
  }

  #build({ id, model, modelName, position, rotation, scale }: Extract<PropMessage, { type: "addStructure" }>): void {
    const [own, mesh] = [this.#ownModels.get(modelName), this.#models.get(model)];
    const transform = new Matrix4().compose(new Vector3(...position), new Quaternion(...rotation), new Vector3(...scale));
    if (own) {
      // The clone keeps a transform of its own.
      const holder = new Group().add(own.clone());
      holder.applyMatrix4(transform);
      holder.name = `structure ${id}`;
      this.#structures.set(id, holder);
      this.add(holder);
    } else if (mesh) {
      const piece = new Piece(this.#kit.origin, this.#kit.materials.structure, mesh.geometry).place(position, mesh.bounds);
      piece.matrixWorld.copy(transform);
      piece.values = { u_kind: 0 };
      this.#structures.set(id, piece);
      this.add(piece);
    }
  }

  #upload(rows: Float32Array): DataTexture {
    const texture = instances(rows);
    this.#kit.renderer.initTexture(texture);
    return texture;
  }

  #setProps(origin: Position, rows: Float32Array, draws: Draw[]): void {
    this.#instances?.dispose();
    this.#instances = this.#upload(rows);
    for (const piece of this.#draws) piece.visible = false;
    draws.forEach(([mesh, first, count, west, low, north, east, high, south], at) => {
      const piece = this.#draws[at] ?? new Piece(this.#kit.origin, this.#kit.materials.prop);
      if (!this.#draws[at]) this.add(piece);
      this.#draws[at] = piece;
      const model = this.#meshes[mesh];
      if (!model) return;
      piece.place(origin, [
        [west, low, north],
        [east, high, south],
      ]).visible = true;
      piece.geometry = model.geometry;
      piece.instanceCount = count;
      piece.values = { u_instances: this.#instances, u_first: first, u_kind: model.kind };
    });
  }

  #fell(id: number): void {
    const stand = this.#stands.get(id);
    if (!stand) return;
    (stand.removeFromParent().values.u_instances as DataTexture).dispose();
    this.impostors -= stand.instanceCount;
    this.#stands.delete(id);
  }

  override dispose(): void {
    for (const id of this.#stands.keys()) this.#fell(id);
    for (const { geometry } of [...this.#meshes, ...this.#models.values()]) geometry.dispose();
    this.#quad.dispose();
    this.#instances?.dispose();
  }
}
