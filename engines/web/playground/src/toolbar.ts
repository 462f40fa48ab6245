// The tools, undo and their keys.

import type { App } from "./app.js";
import { byId, fillChoices, isForControl, press } from "./page.js";

const isTouch = matchMedia("(pointer: coarse)").matches;

function choose({ scene, isSide }: App, name: string): void {
  const tool = scene?.tools.find((own) => own.name === name);
  if (!scene || !tool) return;
  const moving = isSide
    ? `Drag to move, and ${isTouch ? "pinch" : "scroll"} to zoom.`
    : `Drag to look. ${isTouch ? "Move with the stick." : "Move with W, A, S, D, Q and E, and faster with Shift."}`;
  scene.tool = name;
  press(byId("tools"), (button) => button.name === name);
  byId("hint").textContent = tool.hint ? `${isTouch ? "A tap" : "A click, or F,"} ${tool.hint}. Hold for more.` : moving;
  byId("crosshair").hidden = true;
}

/** For the scene that is now shown. */
export function showTools(app: App): void {
  const { scene } = app;
  byId("toolbar").hidden = byId("hint").hidden = !scene;
  if (!scene) return;
  fillChoices(
    byId("tools"),
    scene.tools.map(({ name }) => name),
    (name) => choose(app, name),
  );
  scene.size = byId<HTMLInputElement>("size").valueAsNumber;
  choose(app, scene.tool);
}

export function watchToolbar(app: App): void {
  byId("undo").onclick = () => app.scene?.undo();
  byId("redo").onclick = () => app.scene?.redo();
  byId("size").oninput = () => Object.assign(app.scene ?? {}, { size: byId<HTMLInputElement>("size").valueAsNumber });
  addEventListener("keydown", (event) => {
    const [{ scene }, key] = [app, event.key.toLowerCase()];
    if (!scene || isForControl(event)) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      return key === "y" || event.shiftKey ? scene.redo() : scene.undo();
    }
    const numbered = scene.tools[Number(key) - 1];
    if (numbered) choose(app, numbered.name);
    if (key === "g" && !app.isSide) byId("walk").click();
    if (key === "f") scene.use(scene.canvas.clientWidth / 2, scene.canvas.clientHeight / 2);
    if (numbered || key === "f") {
      Object.assign(byId("crosshair"), { hidden: scene.tool === "Look" }).style.left = `${scene.canvas.clientWidth / 2}px`;
    }
  });
}
