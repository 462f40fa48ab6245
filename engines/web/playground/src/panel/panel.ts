// The menu: presets, the seed, the recipe and the painted map.

import type { App } from "../app.js";
import { type Files, savedWorlds } from "../keeper.js";
import { type Opened, openRecipe, openSave } from "../opening.js";
import { byId, fillChoices, messageOf, press, report } from "../page.js";
import { seedOf, withSeed } from "../recipe-text.js";
import { Editor } from "./editor.js";
import { MAP_FILE, MAP_RECIPE } from "./painted-map.js";
import { Painter } from "./painter.js";
import { Sliders } from "./sliders.js";

export class Panel {
  #app: App;
  #editor = new Editor((text) => this.#revise(text));
  #sliders = new Sliders((text) => {
    this.#editor.set(text);
    void this.#revise(text);
  });
  #painter = new Painter(() => this.#showPainting());

  constructor(app: App) {
    this.#app = app;
    const [toggle, pages] = [byId("toggle-panel"), byId("panel").querySelector("nav") as HTMLElement];
    toggle.onclick = () => {
      toggle.ariaExpanded = String(byId("panel").hidden);
      byId("panel").hidden = !byId("panel").hidden;
    };
    if (innerWidth > 900) toggle.click();
    for (const button of pages.querySelectorAll("button")) button.onclick = () => this.turnTo(button.dataset.page);
    byId("seed").onchange = () => this.#reseed(byId<HTMLInputElement>("seed").value.trim());
    byId("roll").onclick = () => this.#reseed(String(2 + Math.floor(Math.random() * 99_998)));
  }

  turnTo(page?: string): void {
    press(byId("panel").querySelector("nav") as HTMLElement, (button) => button.dataset.page === page);
    for (const section of byId("panel").querySelectorAll("section")) section.hidden = section.id !== `page-${page}`;
    if (page === "paint" && !this.#isPainted) void this.#resumePainting();
  }

  get #isPainted(): boolean {
    return MAP_FILE in (this.#app.opened?.files ?? {});
  }

  /** Follows what has been opened. */
  show({ recipe, files }: Opened, isRevision: boolean): void {
    const app = this.#app;
    const presets = app.presets.filter(({ isSideView }) => isSideView === app.isSide);
    const open = (name: string) => app.open(() => openRecipe(presets.find((own) => own.name === name)?.recipe ?? ""));
    if (!isRevision)
      fillChoices(
        byId("presets"),
        presets.map(({ name }) => name),
        open,
      );
    press(byId("presets"), ({ name }) => name === app.presetOf(recipe)?.name);
    // More may have been typed or painted since.
    if (!isRevision) this.#editor.set(recipe);
    if (!isRevision && files[MAP_FILE]) this.#painter.set(files[MAP_FILE]);
    this.#editor.showError(null);
    this.#sliders.set(recipe);
    Object.assign(byId("seed"), { value: recipe && seedOf(recipe), disabled: !recipe });
    byId<HTMLButtonElement>("roll").disabled = !recipe;
  }

  /** Shows a recipe that could not be opened, with its error. */
  showFaulty(text: string, error: unknown): void {
    if (byId("panel").hidden) byId("toggle-panel").click();
    this.turnTo("recipe");
    this.#editor.set(text);
    this.#editor.showError(messageOf(error));
  }

  async #revise(text: string, files: Files | undefined = this.#app.opened?.files): Promise<void> {
    const fail = (error: unknown): void => {
      if (byId("page-recipe").hidden) report(error);
      if (this.#editor.text === text) this.#editor.showError(messageOf(error));
    };
    await this.#app.open(() => openRecipe(text, files, this.#app.opened), { isRevision: true }, fail);
  }

  async #reseed(seed: string): Promise<void> {
    const { recipe = "", files } = this.#app.opened ?? {};
    await this.#app.open(() => openRecipe(withSeed(recipe, seed), files), { preset: this.#isPainted ? "painted" : undefined });
  }

  async #resumePainting(): Promise<void> {
    const last = (await savedWorlds()).find(({ label }) => label === MAP_FILE);
    await (last ? this.#app.open(() => openSave(last.name), { preset: "painted" }) : this.#showPainting());
  }

  async #showPainting(): Promise<void> {
    const files = { [MAP_FILE]: this.#painter.file };
    if (this.#isPainted) await this.#revise(this.#app.opened?.recipe ?? MAP_RECIPE, files);
    else await this.#app.open(() => openRecipe(MAP_RECIPE, files), { preset: "painted" });
  }
}
