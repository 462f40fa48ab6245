// Holds frames back while the GPU is behind. Queued frames would make a slow device slow to answer too.

/** In seconds. After a longer frame, none is queued behind another. */
const LONG = 0.1;

export class Frames {
  /** In seconds, between the last two that were drawn. */
  interval = 1 / 60;
  #context: WebGL2RenderingContext;
  #fences: WebGLSync[] = [];
  #waited = 0;

  constructor(context: WebGL2RenderingContext) {
    this.#context = context;
  }

  /** `seconds` have passed since the last call. Says whether it called `render`. */
  draw(seconds: number, render: () => void): boolean {
    const [context, fences] = [this.#context, this.#fences];
    // A fence of a context that was lost has no status.
    while (fences[0] && context.getSyncParameter(fences[0], context.SYNC_STATUS) !== context.UNSIGNALED) {
      context.deleteSync(fences.shift() ?? null);
    }
    this.#waited += seconds;
    if (fences.length >= (this.interval > LONG ? 1 : 3)) return false;
    this.interval = this.#waited;
    this.#waited = 0;
    render();
    const fence = context.fenceSync(context.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) fences.push(fence);
    return true;
  }
}
