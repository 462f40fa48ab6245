// Checks of what the module's glue would take without a word, and get wrong.

import { TerraneError } from "./errors.js";

/** Bytes that are at hand. */
export type Binary = ArrayBufferView | ArrayBuffer;

export function bytes(noun: string, value: Binary): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw new TerraneError("argument", `${noun} must be bytes, such as a Uint8Array or an ArrayBuffer`);
}

export function text(noun: string, value: string): string {
  if (typeof value === "string") return value;
  throw new TerraneError("argument", `${noun} must be a string`);
}

/** `check`, for a value that may be left out. */
export function optional<Given, Taken>(
  check: (noun: string, value: Given) => Taken,
  noun: string,
  value?: Given | null,
): Taken | undefined {
  return value === undefined || value === null ? undefined : check(noun, value);
}
