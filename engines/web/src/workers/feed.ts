// One job's changes on their way to a host, from a worker or from this thread.

import type { Build } from "../engine.js";
import { type Failure, fromFailure } from "../errors.js";
import type { World } from "../world.js";
import { type Job, type Packet, type Reply, type Stepper, startJob } from "./jobs.js";
import { nextTurn, startThread, type Thread } from "./thread.js";

/** Frames that a worker has yet to answer. Further moves and edits wait, and go as one. */
const MAX_IN_FLIGHT = 2;
/** Of a budget: what a job on this thread may take. The rest is for the host to apply its changes. */
const LOCAL_SHARE = 0.8;

/** Edits have to reach each worker of a world, and are packed once for all. */
const lastPacked = new WeakMap<World, { key: string; value: unknown }>();

function packOnce<T>(world: World, key: string, pack: () => T): T {
  const known = lastPacked.get(world);
  if (known?.key === key) return known.value as T;
  const value = pack();
  lastPacked.set(world, { key, value });
  queueMicrotask(() => lastPacked.delete(world));
  return value;
}

/** `local` is what to do in its place on this thread, if anything. */
export interface Jobs {
  remote: Job;
  local: Job | null;
}

export class Feed<Change, Status> {
  /** As of the last packet that was applied. */
  status: Status | undefined;
  /** Of its worker's instance. */
  memoryBytes = 0;

  #world: World;
  #jobs: Jobs;
  /** `undefined` while one is starting, and `null` if there is none. */
  #thread: Thread | null | undefined;
  #hiring: Promise<Thread | null> | undefined;
  #stepper: Stepper | undefined;
  #hasStarted = false;
  #run = 0;
  #input: unknown;
  #inputText = "";
  #isInputNew = false;
  /** The world's revision that the job has been sent. */
  #revision = 0;
  /** Serial numbers of frames: the last sent, answered, and answered by a packet that is applied. */
  #sent = 0;
  #answered = 0;
  #applied: { serial: number; isComplete: boolean; isFinal: boolean } | undefined;
  #queue: { serial: number; packet: Packet<Change, Status>; needsReceipt?: boolean }[] = [];
  /** How many changes of the first packet have been taken. */
  #taken = 0;
  /** Packets that are applied, and that the worker has not been told of. Each message may cost this thread its core. */
  #unreceipted = 0;
  /** A worker that has failed may lack edits, so this stands until a restart. */
  #failure: Failure | undefined;
  #wake: (() => void)[] = [];
  #isDisposed = false;

  constructor(world: World, jobs: Jobs, wantsWorker: boolean) {
    this.#world = world;
    this.#jobs = jobs;
    if (wantsWorker) this.#hire(world.build);
    else this.#thread = null;
  }

  #hire(build: Build): void {
    this.#thread?.end();
    this.#thread = undefined;
    const hiring = startThread(build, (reply) => this.#receive(reply));
    this.#hiring = hiring;
    void hiring.then((thread) => {
      if (this.#isDisposed || this.#hiring !== hiring) return thread?.end();
      this.#thread = thread;
      thread?.hold(false);
      this.#notify();
    });
  }

  /** `false` once it has fallen back to this thread. */
  get hasWorker(): boolean {
    return this.#thread !== null;
  }

  /** Whether the host has all that the last input and the world's edits call for. */
  get isComplete(): boolean {
    return this.#isCurrent && (this.#applied?.isComplete ?? false);
  }

  /** Whether nothing finer is to come either. */
  get isFinal(): boolean {
    return this.#isCurrent && (this.#applied?.isFinal ?? false);
  }

  /** Whether it has been complete for some input, if not for the last. */
  get hasCaughtUp(): boolean {
    return this.#applied?.isComplete ?? false;
  }

  /** Whether there is anything to tell the job. */
  get #hasUnsent(): boolean {
    return !this.#hasStarted || this.#isInputNew || this.#revision !== this.#world.revision;
  }

  get #isCurrent(): boolean {
    return !this.#hasUnsent && this.#queue.length === 0 && this.#applied?.serial === this.#sent;
  }

  /** Goes on with other work in the same worker. What is left of the old is dropped. */
  restart(world: World, jobs: Jobs): void {
    if (this.hasWorker && (this.#failure || world.build !== this.#world.build)) this.#hire(world.build);
    this.#failure = undefined;
    this.#world = world;
    this.#jobs = jobs;
    this.#run++;
    this.#stepper?.free();
    this.#stepper = undefined;
    this.#queue = [];
    this.#taken = this.#unreceipted = 0;
    this.#applied = this.status = undefined;
    this.#hasStarted = false;
    this.#notify();
  }

  #start(): void {
    const [world, { remote, local }] = [this.#world, this.#jobs];
    this.#hasStarted = true;
    this.#isInputNew = true;
    this.#revision = world.revision;
    this.#answered = this.#sent;
    if (this.#thread) {
      const packed = packOnce(world, `all ${this.#revision}`, () => world.raw.pack());
      this.#thread.send({ type: "start", run: this.#run, packed, job: remote });
    } else if (local) {
      this.#stepper = startJob(world.engine, world.raw, local);
    }
  }

  /** What the job is to follow: its observers, or its camera. */
  follow(input: unknown): void {
    const text = JSON.stringify(input);
    this.#isInputNew ||= text !== this.#inputText;
    this.#input = input;
    this.#inputText = text;
  }

  /** Tells the job what is new. On this thread, it then takes a step. */
  advance(budget: number): void {
    if (this.#thread === undefined || this.#input === undefined || this.#isDisposed) return;
    if (!this.#hasStarted) this.#start();
    const [world, since] = [this.#world, this.#revision];
    const isNew = this.#hasUnsent;
    if (this.#thread && (!isNew || this.#sent - this.#answered >= MAX_IN_FLIGHT)) return;
    if (!this.#thread && this.#queue.length > 0) return;
    this.#sent += Number(isNew);
    this.#revision = world.revision;
    this.#isInputNew = false;
    if (this.#thread) {
      const pack = (): Uint8Array[] => world.raw.regions_since(since);
      const regions = since === this.#revision ? [] : packOnce(world, `${since} ${this.#revision}`, pack);
      this.#thread.send({ type: "frame", serial: this.#sent, input: this.#input, regions, packets: this.#unreceipted });
      this.#unreceipted = 0;
    } else if (this.#stepper) {
      if (isNew) this.#stepper.follow(this.#input);
      this.#queue.push({ serial: this.#sent, packet: this.#stepper.step(budget * LOCAL_SHARE) });
    } else {
      this.#applied = { serial: this.#sent, isComplete: true, isFinal: true };
    }
  }

  /**
   * Yields the changes that have arrived, for as long as `hasTime` allows. It is asked about the next upload,
   * or with `null` about a packet's other changes, which are never parted.
   */
  *take(hasTime: (upload: Change | null) => boolean): Generator<Change, void, undefined> {
    if (this.#failure) throw fromFailure(this.#failure);
    let needsReceipt = false;
    try {
      for (let first = this.#queue[0]; first; first = this.#queue[0]) {
        const { uploads, commit, isComplete, isFinal, status, failure } = first.packet;
        while (this.#taken < uploads.length + commit.length) {
          const at = this.#taken;
          if (at <= uploads.length && !hasTime(uploads[at] ?? null)) return;
          this.#taken++;
          yield (uploads[at] ?? commit[at - uploads.length]) as Change;
        }
        this.#queue.shift();
        this.#taken = 0;
        this.#applied = { serial: first.serial, isComplete, isFinal };
        this.status = status;
        this.#unreceipted++;
        needsReceipt ||= first.needsReceipt ?? false;
        if (failure) throw fromFailure(failure);
      }
    } finally {
      if (needsReceipt) {
        this.#thread?.send({ type: "took", run: this.#run, packets: this.#unreceipted });
        this.#unreceipted = 0;
      }
    }
  }

  /** Resolves when there may be more to send or to take. */
  async wait(): Promise<void> {
    const maySend = this.#thread && this.#hasUnsent && (!this.#hasStarted || this.#sent - this.#answered < MAX_IN_FLIGHT);
    if (this.#thread === null || maySend || this.#queue.length > 0 || this.#failure || this.#isDisposed) return nextTurn();
    this.#thread?.hold(true);
    await new Promise<void>((resolve) => this.#wake.push(resolve));
    this.#thread?.hold(false);
  }

  #notify(): void {
    for (const wake of this.#wake.splice(0)) wake();
  }

  #receive(reply: Reply): void {
    if (reply.type === "failed") this.#failure = reply.failure;
    if (reply.type === "packet" && reply.run === this.#run) {
      this.#queue.push({ ...reply, packet: reply.packet as Packet<Change, Status> });
      this.#answered = reply.serial;
      this.memoryBytes = reply.memoryBytes;
    }
    this.#notify();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#thread?.end();
    this.#stepper?.free();
    this.#stepper = undefined;
    this.#queue = [];
    this.#notify();
  }
}
