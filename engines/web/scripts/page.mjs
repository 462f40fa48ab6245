// What the checks and the flight need inside a page.
import * as terrane from "terrane";
import { Terrain } from "terrane/three";
import * as three from "three";

export { Terrain, terrane, three };

/**
 * @param {terrane.World} world
 * @param {import("terrane/three").TerrainOptions} options
 * @param {three.WebGLRendererParameters} parameters
 */
export function stage(world, options = {}, parameters = {}) {
  const renderer = new three.WebGLRenderer({ preserveDrawingBuffer: true, ...parameters });
  const [scene, terrain] = [new three.Scene(), new Terrain(world, renderer, options)];
  const camera = new three.PerspectiveCamera(55, innerWidth / innerHeight, 0.5, 1.5 * terrain.range);
  renderer.setSize(innerWidth, innerHeight);
  document.body.replaceChildren(renderer.domElement);
  return { renderer, scene: scene.add(terrain), terrain, camera };
}

/** In metres a second, metres over the ground, and seconds. */
const [SPEED, ALTITUDE, LENGTH] = [100, 40, 120];

/**
 * Flies over `riverlands` from a cold start, with 60 updates a second. It uploads but does not draw, since with no GPU
 * that would take all the cores. Each update's time includes that of receiving the workers' messages since the last.
 * @param {number | undefined} workers
 * @returns {Promise<{ times: number[], finest: number, megabytes: number[] }>}
 */
export async function fly(workers) {
  let receiving = 0;
  const { set } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(Worker.prototype, "onmessage"));
  Object.defineProperty(Worker.prototype, "onmessage", {
    set(/** @type {(event: MessageEvent) => void} */ receive) {
      set?.call(this, (/** @type {MessageEvent} */ event) => {
        const started = performance.now();
        receive(event);
        receiving += performance.now() - started;
      });
    },
  });
  const world = await terrane.World.open("riverlands");
  const { renderer, scene, terrain, camera } = stage(world, { workers });
  const [times, megabytes] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  let [finest, ground] = [0, 0];
  for (let frame = 0; frame < 60 * LENGTH; frame++) {
    await new Promise(requestAnimationFrame);
    const x = -2170 + (SPEED * frame) / 60;
    ground = terrain.heightAt([x, 1215]) ?? ground;
    camera.position.set(x, ground + ALTITUDE, 1215);
    const started = performance.now();
    terrain.update(camera, 2);
    times.push(performance.now() - started + receiving);
    receiving = 0;
    renderer.getContext().flush();
    finest += Number(terrain.levelAt([x, 1215]) === 0);
    if ((frame + 1) % (30 * LENGTH) > 0) continue;
    const heap = /** @type {{ memory: { usedJSHeapSize: number } }} */ (/** @type {unknown} */ (performance));
    globalThis.gc?.();
    megabytes.push((heap.memory.usedJSHeapSize + terrain.stats().workerBytes) / 1e6);
  }
  renderer.render(scene, camera);
  return { times, finest: finest / times.length, megabytes };
}
