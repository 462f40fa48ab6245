import { compile, converter } from "./engine.js";

/** Is called with a fraction from 0 to 1. */
export type OnProgress = (fraction: number) => void;

export interface PreloadOptions {
  /** Whether it is the larger module, which reads and writes files, and has side view. */
  full?: boolean;
  /** Where `terrane-core.wasm` or `terrane-full.wasm` is, if not beside the package's scripts. */
  url?: string | URL;
  onProgress?: OnProgress;
}

/** Downloads a module now. Otherwise that happens when it is first needed. */
export async function preload(options: PreloadOptions = {}): Promise<void> {
  await (options.full ? compile("full", options).then(converter) : compile("core", options));
}
