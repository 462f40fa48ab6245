// Shares a frame's budget out between uploads, by what each kind has lately cost.

/** The rest of a budget is a margin for an upload that runs over. */
const USABLE_SHARE = 0.75;

export class Pace {
  /** In milliseconds. They err on the long side. */
  #costs = new Map<string, number>();
  #deadline = 0;
  #frames = 0;
  /** The kind of the upload under way, and when that began. */
  #running: [string, number] | undefined;
  #hasUploaded = false;

  start(now: number, budget: number): void {
    this.#deadline = now + USABLE_SHARE * budget;
    this.#hasUploaded = false;
    this.#frames++;
  }

  get left(): number {
    return Math.max(this.#deadline - performance.now(), 0);
  }

  inTurn<T>(all: readonly T[]): T[] {
    const first = this.#frames % all.length;
    return [...all.slice(first), ...all.slice(0, first)];
  }

  /** The first of a frame always may, so that any budget gets there. */
  allows(kind: string): boolean {
    const now = this.end();
    if (this.#hasUploaded && now + (this.#costs.get(kind) ?? 0) > this.#deadline) return false;
    this.#hasUploaded = true;
    this.#running = [kind, now];
    return true;
  }

  /** Notes what the last upload took, and gives the time. */
  end(): number {
    const now = performance.now();
    if (this.#running) {
      const [kind, began] = this.#running;
      const known = this.#costs.get(kind) ?? 0;
      // It follows a rise quickly and a fall slowly. One pause of the thread can only about double it.
      this.#costs.set(kind, Math.max(Math.min(now - began, 2 * known + 0.1), (known * 15) / 16));
    }
    this.#running = undefined;
    return now;
  }
}
