import type { Build } from "../engine.js";
import { fromFailure } from "../errors.js";
import type { OnProgress } from "../preload.js";
import { openAlone } from "../sources.js";
import { doErrand, type Errand, type Reply } from "./jobs.js";
import { startThread } from "./thread.js";

/** Does it in a worker of its own, or on this thread if there can be none. */
export async function runErrand(build: Build, errand: Errand, onProgress?: OnProgress): Promise<Uint8Array<ArrayBuffer>> {
  let receive = (_reply: Reply): void => {};
  const thread = await startThread(build, (reply) => receive(reply));
  if (!thread) return openAlone(build, "the world", (engine) => doErrand(engine, errand), onProgress);
  try {
    return await new Promise((resolve, reject) => {
      receive = (reply) => {
        if (reply.type === "progress") onProgress?.(reply.fraction);
        if (reply.type === "done") resolve(reply.bytes);
        if (reply.type === "failed") reject(fromFailure(reply.failure));
      };
      thread.send({ type: "errand", errand });
    });
  } finally {
    thread.end();
  }
}
