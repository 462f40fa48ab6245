// The two WebAssembly modules, and an instance of one for each world.

import { type ErrorKind, TerraneError } from "./errors.js";
import core from "./generated/core.js";
import full from "./generated/full.js";
import { MODULE_BYTES } from "./generated/size.js";
import type { OnProgress, PreloadOptions } from "./preload.js";

/** `core` has all that a world made of a recipe needs. `full` adds files of every kind, and side view. */
export type Build = "core" | "full";
export type Engine = ReturnType<typeof full>;
export type { wasm_bindgen as Raw } from "./generated/full.js";

export interface Compiled {
  build: Build;
  module: WebAssembly.Module;
}

/** Node's `process`. Its modules are not imported, so that bundlers have nothing to stub. */
export const node: NodeJS.Process | undefined = globalThis.process?.versions?.node ? globalThis.process : undefined;

const compiled: Partial<Record<Build, Promise<Compiled>>> = {};

async function fetchModule(build: Build, url: string | URL, onProgress?: OnProgress): Promise<WebAssembly.Module> {
  if (node && !/^https?:/.test(String(url))) {
    return WebAssembly.compile(await node.getBuiltinModule("node:fs").promises.readFile(url));
  }
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, out) {
      received += bytes.length;
      onProgress?.(Math.min(received / MODULE_BYTES[build], 1));
      out.enqueue(bytes);
    },
  });
  // Some servers do not know its type, which streaming needs.
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

export function compile(build: Build, { url, onProgress }: PreloadOptions = {}): Promise<Compiled> {
  const source =
    url ?? (build === "core" ? new URL("./terrane-core.wasm", import.meta.url) : new URL("./terrane-full.wasm", import.meta.url));
  compiled[build] ??= fetchModule(build, source, onProgress).then(
    (module) => ({ build, module }),
    (cause: unknown) => {
      delete compiled[build];
      const problem =
        cause instanceof WebAssembly.CompileError ? "it is another file, or this browser has no WebAssembly SIMD" : cause;
      throw new TerraneError("io", `cannot load ${source}: ${problem}`, { cause });
    },
  );
  return compiled[build];
}

/** A new instance has memory of its own, so nothing that happens in one can harm another. A core one lacks some of the calls. */
export async function instantiate({ build, module }: Compiled, onProgress?: OnProgress): Promise<Engine> {
  const engine = (build === "core" ? core : full)({
    error: (kind: ErrorKind, message: string) => new TerraneError(kind, message),
    progress: (fraction: number) => onProgress?.(fraction),
  }) as unknown as Engine;
  const { memory } = await engine({ module_or_path: module });
  memories.set(engine, memory);
  return engine;
}

let shared: Promise<Engine> | undefined;

/** The instance that writes saves. Once it is there, a save needs no turn of the event loop, which a closing tab may not have. */
export async function converter(): Promise<Engine> {
  const module = await compile("full");
  shared ??= instantiate(module);
  return shared;
}

const memories = new WeakMap<Engine, WebAssembly.Memory>();

/** All that an instance has taken from the system. It never shrinks. */
export function memoryBytes(engine: Engine): number {
  return memories.get(engine)?.buffer.byteLength ?? 0;
}
