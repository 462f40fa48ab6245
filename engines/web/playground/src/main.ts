// Starts the playground.

import { preload, presets } from "terrane";
import { App } from "./app.js";
import { watchSteering } from "./input.js";
import { savedNames } from "./keeper.js";
import { type Link, readLink } from "./link.js";
import { openRecipe, openSave } from "./opening.js";
import { byId, messageOf, notify, press, progress, report } from "./page.js";
import { watchFiles } from "./panel/files.js";
import { Panel } from "./panel/panel.js";
import { withSeed } from "./recipe-text.js";
import { showTools, watchToolbar } from "./toolbar.js";

const FIRST = { land: { preset: "riverlands" }, side: { preset: "islands" } } as const;

async function follow(app: App, panel: Panel, { preset, seed, recipe, save, camera }: Link): Promise<void> {
  if (save && (await savedNames()).includes(save)) return app.open(() => openSave(save), { camera });
  if (recipe !== undefined) {
    const fail = async (error: unknown): Promise<void> => {
      if (!app.opened) await follow(app, panel, FIRST.land);
      panel.showFaulty(recipe, error);
    };
    return app.open(() => openRecipe(recipe), { camera }, fail);
  }
  const found = app.presets.find(({ name }) => name === preset);
  if (!found)
    throw new Error(
      save ? "That link is to a world that only the browser which made it has." : `There is no preset called ${preset}.`,
    );
  return app.open(() => openRecipe(seed ? withSeed(found.recipe, seed) : found.recipe), { camera });
}

async function followAddress(app: App, panel: Panel): Promise<void> {
  try {
    const link = await readLink(location.hash);
    if (link.preset ?? link.recipe ?? link.save) return await follow(app, panel, link);
    // With no link, it goes back to the world that was last edited.
    const [save] = await savedNames();
    if (save) await follow(app, panel, { save }).then(() => notify("This is the world that you last changed."));
  } catch (error) {
    report(error);
  }
  if (!app.opened) await follow(app, panel, FIRST.land);
}

async function start(): Promise<void> {
  await preload({ onProgress: (fraction) => progress("open", "Loading the engine", fraction) });
  const app = new App(await presets());
  const panel = new Panel(app);
  // For the browser's console.
  Object.assign(window, { playground: app });
  const showMode = (): void => press(byId("modes"), ({ id }) => (id === "mode-side") === app.isSide);
  app.onOpened = (opened, isRevision) => {
    showMode();
    panel.show(opened, isRevision);
    if (!isRevision) showTools(app);
  };
  for (const mode of ["land", "side"] as const) {
    byId(`mode-${mode}`).onclick = async () => {
      if (byId(`mode-${mode}`).ariaPressed === "true") return;
      press(byId("modes"), ({ id }) => id === `mode-${mode}`);
      panel.turnTo("world");
      await follow(app, panel, app.isSide === (mode === "side") ? app.link : (app.lastLinks[mode] ?? FIRST[mode])).finally(
        showMode,
      );
    };
  }
  // A list that kept the focus would take the keys that steer.
  for (const list of document.querySelectorAll("select")) list.addEventListener("change", () => list.blur());
  watchSteering();
  watchToolbar(app);
  watchFiles(app);
  addEventListener("hashchange", () => followAddress(app, panel));
  // A tab that is closed or left is hidden first.
  document.addEventListener("visibilitychange", () => app.keep(true));

  let last = performance.now();
  const frame = (now: number): void => {
    requestAnimationFrame(frame);
    const seconds = Math.max(now - last, 1) / 1000;
    last = now;
    app.frame(seconds);
  };
  requestAnimationFrame(frame);
  await followAddress(app, panel);
}

addEventListener("error", (event) => report(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => report(event.reason));
start().catch((error: unknown) => {
  progress("open");
  Object.assign(byId("no-webgl"), {
    hidden: false,
    textContent: `The playground cannot start: ${messageOf(error)}`,
  });
});
