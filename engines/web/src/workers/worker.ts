// A worker's whole program. It has a copy of the world, and steps one job on it for as long as that has work.

import { type Engine, instantiate, memoryBytes, node, type Raw } from "../engine.js";
import { toFailure } from "../errors.js";
import { doErrand, openCopy, type Packet, type Reply, type Request, type Stepper, startJob } from "./jobs.js";
import { nextTurn } from "./thread.js";

/** In milliseconds: the work between two looks at its messages, and the wait when a step had little to do. */
const SLICE = 8;
const REST = 12;
/** It waits while the host has more than this still to apply, which bounds the memory between them. */
const MAX_BACKLOG_BYTES = 24 << 20;
/** What a packet counts for besides its arrays. */
const PACKET_BYTES = 64 << 10;

interface Run {
  number: number;
  world: Raw.RawWorld;
  stepper: Stepper;
  /** Of the last frame that it followed, and that it has answered. It does nothing before the first. */
  serial: number;
  answered: string;
  /** The bytes of each packet that the host has yet to apply. */
  backlog: number[];
  isIdle: boolean;
}

const port = node?.getBuiltinModule("node:worker_threads").parentPort;
let engine: Engine;
let run: Run | undefined;
let isWorking = false;
/** Ends a rest early. */
let wake = (): void => {};

function reply(message: Reply, transfer: ArrayBuffer[] = []): void {
  if (port) port.postMessage(message, transfer);
  else postMessage(message, { transfer });
}

function buffersOf(value: unknown, found: ArrayBuffer[]): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) found.push(value.buffer as ArrayBuffer);
  else if (typeof value === "object" && value) for (const part of Object.values(value)) buffersOf(part, found);
  return found;
}

function backlogBytes({ backlog }: Run): number {
  return backlog.reduce((sum, bytes) => sum + bytes, 0);
}

/** Says whether it had much to do. */
function step(own: Run): boolean {
  const started = performance.now();
  const packet: Packet = own.stepper.step(SLICE);
  const hasChanges = packet.uploads.length + packet.commit.length > 0;
  const isBusy = packet.uploads.length > 0 || performance.now() - started > SLICE / 2;
  const answer = `${own.serial} ${packet.isComplete} ${packet.isFinal} ${packet.failure?.message}`;
  own.isIdle = (packet.isFinal || packet.failure !== null) && !hasChanges;
  if (hasChanges || answer !== own.answered) {
    const buffers = buffersOf(packet, []);
    own.answered = answer;
    own.backlog.push(buffers.reduce((sum, buffer) => sum + buffer.byteLength, PACKET_BYTES));
    const needsReceipt = backlogBytes(own) > MAX_BACKLOG_BYTES / 2;
    reply(
      { type: "packet", run: own.number, serial: own.serial, packet, needsReceipt, memoryBytes: memoryBytes(engine) },
      buffers,
    );
  }
  return isBusy;
}

async function work(): Promise<void> {
  isWorking = true;
  try {
    while (run && !run.isIdle && backlogBytes(run) < MAX_BACKLOG_BYTES) {
      if (step(run)) await nextTurn();
      else
        await new Promise<void>((resolve) => {
          wake = resolve;
          setTimeout(resolve, REST);
        });
    }
  } finally {
    isWorking = false;
  }
}

async function handle(request: Request): Promise<void> {
  switch (request.type) {
    case "module":
      engine = await instantiate(request.compiled, (fraction) => reply({ type: "progress", fraction }));
      return reply({ type: "ready" });
    case "errand": {
      const bytes = doErrand(engine, request.errand);
      return reply({ type: "done", bytes }, [bytes.buffer]);
    }
    case "start": {
      // The instance stays, with the textures that it has painted.
      run?.stepper.free();
      run?.world.free();
      run = undefined;
      const world = openCopy(engine, request.packed);
      const stepper = startJob(engine, world, request.job);
      run = { number: request.run, world, stepper, serial: 0, answered: "", backlog: [], isIdle: true };
      return;
    }
    case "frame":
      if (!run) return;
      run.serial = request.serial;
      run.isIdle = false;
      run.backlog.splice(0, request.packets);
      for (const region of request.regions) run.world.apply_region(region);
      run.stepper.follow(request.input);
      wake();
      break;
    case "took":
      if (run?.number === request.run) run.backlog.splice(0, request.packets);
  }
  if (!isWorking) await work();
}

function receive(request: Request): void {
  handle(request).catch((error: unknown) => reply({ type: "failed", failure: toFailure(error) }));
}

if (port) port.on("message", receive);
else addEventListener("message", (event: MessageEvent<Request>) => receive(event.data));
