// The library's texels as three.js's textures.

import {
  ClampToEdgeWrapping,
  CompressedArrayTexture,
  type CompressedPixelFormat,
  DataArrayTexture,
  DataTexture,
  FloatType,
  HalfFloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  NoColorSpace,
  RepeatWrapping,
  RGBAFormat,
  SRGBColorSpace,
  type Texture,
  UnsignedByteType,
} from "three";
import type { Point } from "../types.js";
import type { Sheet } from "./messages.js";

/** In texels: three for each instance. */
const INSTANCES_WIDTH = 768;

function ready<T extends Texture>(texture: T, isSmooth: boolean): T {
  if (isSmooth) texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

export function flat(texels: Uint8Array | Float32Array, [width, height]: Point, isSmooth = false): DataTexture {
  const type = texels instanceof Float32Array ? FloatType : UnsignedByteType;
  return ready(new DataTexture(texels, width, height, RGBAFormat, type), isSmooth);
}

export function rewrite(texture: DataTexture, texels: Uint8Array | Float32Array): void {
  texture.image.data = texels;
  texture.needsUpdate = true;
}

export function layered(side: number, layers: number, hasHalves = false): DataArrayTexture {
  const texels = new (hasHalves ? Uint16Array : Uint8Array)(4 * side * side * layers);
  const texture = new DataArrayTexture(texels, side, side, layers);
  texture.type = hasHalves ? HalfFloatType : UnsignedByteType;
  return ready(texture, true);
}

export function writeLayer(texture: DataArrayTexture, layer: number, texels: Uint8Array | Uint16Array): void {
  (texture.image.data as typeof texels).set(texels, layer * texels.length);
  texture.addLayerUpdate(layer);
  texture.needsUpdate = true;
}

export function picture(rgba: Uint8Array, size: Point): DataTexture {
  const texture = flat(rgba, size, true);
  return Object.assign(texture, { colorSpace: SRGBColorSpace, generateMipmaps: true, minFilter: LinearMipmapLinearFilter });
}

/** The library's own mip levels keep the cover of leaves, which averaging would thin out. */
export function sheet({ name, layers, mips }: Sheet, anisotropy: number): Texture {
  const [{ width, height, data }] = mips as [Sheet["mips"][number]];
  // Only the compressed kind of array takes mip levels, and it takes plain bytes too.
  const texture =
    name === "noise"
      ? Object.assign(flat(data, [width, height]), { mipmaps: mips })
      : new CompressedArrayTexture(mips, width, height, layers, RGBAFormat as unknown as CompressedPixelFormat);
  const isImpostors = name.startsWith("impostor");
  ready<Texture>(texture, true).minFilter = LinearMipmapLinearFilter;
  texture.wrapS = texture.wrapT = isImpostors ? ClampToEdgeWrapping : RepeatWrapping;
  texture.colorSpace = name.endsWith("colours") ? SRGBColorSpace : NoColorSpace;
  texture.anisotropy = isImpostors || name === "noise" ? 1 : anisotropy;
  return texture;
}

/** Rows of transforms, which placing.glsl reads. */
export function instances(rows: Float32Array): DataTexture {
  const height = Math.max(Math.ceil(rows.length / (4 * INSTANCES_WIDTH)), 1);
  const padded = new Float32Array(4 * INSTANCES_WIDTH * height);
  padded.set(rows);
  return flat(padded, [INSTANCES_WIDTH, height]);
}
