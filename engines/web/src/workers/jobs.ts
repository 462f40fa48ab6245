// The work that a worker or the page's own thread may do, and the messages about it.

import type { Compiled, Engine, Raw } from "../engine.js";
import type { Failure } from "../errors.js";
import type { Position } from "../types.js";

/** Work that goes on from frame to frame. */
export type Job = { kind: "stream"; settings: object } | { kind: "view"; settings: object; look: object };

/** Work that ends with bytes: of a packed world, or of a file. */
export type Errand =
  | { kind: "open"; name: string; files: Map<string, Uint8Array>; settings: object }
  | { kind: "glb"; packed: Uint8Array; eye: Position; settings: object };

/** The changes of one step. See `packet.rs`. */
export interface Packet<Change = unknown, Status = unknown> {
  uploads: Change[];
  commit: Change[];
  failure: Failure | null;
  isComplete: boolean;
  isFinal: boolean;
  status: Status;
}

export type Request =
  | { type: "module"; compiled: Compiled }
  | { type: "errand"; errand: Errand }
  /** Replies to earlier runs are to be ignored from now on. */
  | { type: "start"; run: number; packed: Uint8Array; job: Job }
  /** `regions` bring the worker's copy of the world up to date. The host has applied `packets` more. */
  | { type: "frame"; serial: number; input: unknown; regions: Uint8Array[]; packets: number }
  /** The same count, when a worker needs it and there is no frame to send. */
  | { type: "took"; run: number; packets: number };

export type Reply =
  | { type: "ready" }
  | { type: "progress"; fraction: number }
  | { type: "done"; bytes: Uint8Array<ArrayBuffer> }
  | { type: "failed"; failure: Failure }
  /** `serial` is that of the last frame that it has followed. With `needsReceipt`, its backlog is nearly full. */
  | { type: "packet"; run: number; serial: number; packet: Packet; needsReceipt: boolean; memoryBytes: number };

export type Stepper = Raw.RawStream | Raw.RawView;

export function startJob(engine: Engine, world: Raw.RawWorld, job: Job): Stepper {
  return job.kind === "stream" ? new engine.RawStream(world, job.settings) : new engine.RawView(world, job.settings, job.look);
}

/** A copy of a world, which takes nothing back. */
export function openCopy(engine: Engine, packed: Uint8Array): Raw.RawWorld {
  return engine.RawWorld.unpack(packed, { memory: { undo: 0 } });
}

export function doErrand(engine: Engine, errand: Errand): Uint8Array<ArrayBuffer> {
  const bytes =
    errand.kind === "open"
      ? new engine.RawWorld(errand.name, errand.files, errand.settings).pack()
      : engine.to_glb(openCopy(engine, errand.packed), errand.eye, errand.settings);
  return bytes as Uint8Array<ArrayBuffer>;
}
