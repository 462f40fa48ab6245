// The mouse, the keyboard and touch, as the same few gestures.

import { byId, isForControl, report } from "./page.js";
import type { Scene } from "./scene.js";

/** In CSS pixels. A pointer that moves less is pressed, and not dragged. */
const SLOP = 7;
/** In milliseconds: how long a press is held before its tool repeats, and the time between repeats. */
const HOLD = 350;
const REPEAT = 140;

const held = new Set<string>();
const stick = { right: 0, forward: 0 };

function axis(less: string[], more: string[]): number {
  return Number(more.some((code) => held.has(code))) - Number(less.some((code) => held.has(code)));
}

/** Each from -1 to 1. */
export function steering(): { right: number; forward: number; up: number; turn: number; tilt: number; isFast: boolean } {
  return {
    right: axis(["KeyA"], ["KeyD"]) + stick.right,
    forward: axis(["KeyS"], ["KeyW"]) + stick.forward,
    up: axis(["KeyQ", "KeyC"], ["KeyE", "Space"]),
    turn: axis(["ArrowLeft"], ["ArrowRight"]),
    tilt: axis(["ArrowDown"], ["ArrowUp"]),
    isFast: held.has("ShiftLeft") || held.has("ShiftRight"),
  };
}

export function watchSteering(): void {
  addEventListener("keydown", (event) => {
    if (isForControl(event) || event.ctrlKey || event.metaKey) return;
    held.add(event.code);
    if (event.code === "Space" || event.code.startsWith("Arrow")) event.preventDefault();
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());

  const pad = byId("stick");
  const tilt = (right: number, down: number): void => {
    const scale = 1 / Math.max(Math.hypot(right, down), 1);
    Object.assign(stick, { right: right * scale, forward: -down * scale });
    (pad.firstElementChild as HTMLElement).style.translate = `${32 * stick.right}px ${-32 * stick.forward}px`;
  };
  pad.onpointerdown = pad.onpointermove = (event) => {
    if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
    const { x, y, width } = pad.getBoundingClientRect();
    if (pad.hasPointerCapture(event.pointerId)) tilt((event.x - x - width / 2) / 40, (event.y - y - width / 2) / 40);
  };
  pad.onlostpointercapture = () => tilt(0, 0);
}

/** A press uses the tool, a drag moves the view, and a wheel or a pinch zooms. */
export function watchPointers(scene: Scene): void {
  const { canvas } = scene;
  const down = new Map<number, { x: number; y: number }>();
  let gesture: "press" | "hold" | "drag" = "drag";
  let timer: number | undefined;
  const use = (): void => {
    const [at] = down.values();
    try {
      if (at) scene.use(at.x, at.y);
    } catch (error) {
      report(error);
    }
  };
  const repeat = (): void => {
    gesture = "hold";
    use();
    timer = window.setTimeout(repeat, REPEAT);
  };
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, { x: event.x, y: event.y });
    clearTimeout(timer);
    gesture = down.size === 1 && event.button === 0 && scene.tool !== "Look" ? "press" : "drag";
    if (gesture === "press") timer = window.setTimeout(repeat, HOLD);
  };
  canvas.onpointermove = ({ pointerId, x, y }) => {
    const last = down.get(pointerId);
    if (!last || (gesture === "press" && Math.hypot(x - last.x, y - last.y) < SLOP)) return;
    down.set(pointerId, { x, y });
    if (gesture === "hold") return;
    gesture = "drag";
    clearTimeout(timer);
    const other = [...down].find(([id]) => id !== pointerId)?.[1];
    if (!other) return scene.drag(x - last.x, y - last.y);
    const apart = (from: { x: number; y: number }): number => Math.max(Math.hypot(from.x - other.x, from.y - other.y), 1);
    scene.zoom(apart({ x, y }) / apart(last), (x + other.x) / 2, (y + other.y) / 2);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    clearTimeout(timer);
    if (gesture === "press" && event.type === "pointerup") use();
    down.delete(event.pointerId);
    gesture = "drag";
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    scene.zoom(Math.exp(-Math.max(Math.min(event.deltaY, 120), -120) / 500), event.x, event.y);
  };
}
