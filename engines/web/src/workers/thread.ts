// A worker of a browser or of Node, and turns of the event loop.

import { type Build, compile, node } from "../engine.js";
import type { Reply, Request } from "./jobs.js";

export interface Thread {
  send(request: Request): void;
  /** Whether Node must stay alive for it. */
  hold(isAwaited: boolean): void;
  end(): void;
}

function spawn(receive: (reply: Reply) => void, fail: (problem: string) => void): Thread {
  if (node) {
    // In a variable, so that bundlers for browsers leave it alone.
    const script = "./worker.js";
    const worker = new (node.getBuiltinModule("node:worker_threads").Worker)(new URL(script, import.meta.url), { execArgv: [] });
    worker.on("message", receive).on("error", (error) => fail(error.message));
    return {
      send: (request) => worker.postMessage(request),
      hold: (isAwaited) => (isAwaited ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  }
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = (event: MessageEvent<Reply>) => receive(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    fail(event.message);
  };
  return { send: (request) => worker.postMessage(request), hold() {}, end: () => worker.terminate() };
}

/** Gives `null` if no worker can run here, as under a policy that forbids them. */
export async function startThread(build: Build, receive: (reply: Reply) => void): Promise<Thread | null> {
  const compiled = await compile(build);
  return new Promise((resolve) => {
    let thread: Thread;
    let isReady = false;
    const fail = (message: string): void => {
      if (isReady) {
        receive({ type: "failed", failure: { kind: "internal", message: `a worker stopped: ${message}` } });
        return;
      }
      thread?.end();
      resolve(null);
    };
    try {
      thread = spawn((reply) => {
        if (isReady) return receive(reply);
        isReady = reply.type === "ready";
        return isReady ? resolve(thread) : fail("");
      }, fail);
      thread.send({ type: "module", compiled });
    } catch {
      fail("");
    }
  });
}

/** Resolves once waiting events have been handled. A timer would lose 4 ms each time. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (node) return void setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
