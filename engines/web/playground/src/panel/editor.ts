// The recipe as text, with each error beside its line.

import { byId } from "../page.js";

/** In CSS pixels, as `--line` is. */
const LINE = 18;
/** In milliseconds: the pause in typing after which the world follows. */
const PAUSE = 600;

export class Editor {
  #area = byId("editor").querySelector("textarea") as HTMLTextAreaElement;
  #numbers = byId("editor").querySelector("pre") as HTMLElement;
  /** From 1. */
  #faultyLine = 1;
  #timer: number | undefined;

  constructor(change: (text: string) => void) {
    this.#area.onscroll = () => this.#layOut();
    this.#area.oninput = () => {
      this.#layOut();
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => change(this.#area.value), PAUSE);
    };
  }

  get text(): string {
    return this.#area.value;
  }

  /** A sprite has no recipe. */
  set(text: string): void {
    clearTimeout(this.#timer);
    if (this.#area.value !== text) this.#area.value = text;
    this.#area.placeholder = "This ground has no recipe. Type one, or pick a preset.";
    this.showError(null);
  }

  showError(message: string | null): void {
    const [, line, problem] = /^(?:[^\n:]*: )?line (\d+): (.*)/.exec(message ?? "") ?? [];
    this.#faultyLine = Number(line ?? 1);
    byId("faulty-line").hidden = !line;
    Object.assign(byId("recipe-error"), { hidden: !message, textContent: (problem ?? message ?? "").slice(0, 600) });
    this.#area.ariaInvalid = String(message !== null);
    const top = (this.#faultyLine - 1) * LINE - this.#area.scrollTop;
    if (message && (top < 0 || top > this.#area.clientHeight - 4 * LINE)) this.#area.scrollTop += top - 4 * LINE;
    this.#layOut();
  }

  #layOut(): void {
    const { scrollTop, value } = this.#area;
    const first = Math.floor(scrollTop / LINE);
    const count = Math.min(value.split("\n").length - first, 200);
    this.#numbers.textContent = Array.from({ length: count }, (_, at) => String(first + at + 1).padStart(3)).join("\n");
    this.#numbers.style.translate = `0 ${-(scrollTop % LINE)}px`;
    const [top, error] = [(this.#faultyLine - 1) * LINE - scrollTop, byId("recipe-error")];
    byId("faulty-line").style.top = `${top}px`;
    // It goes above a line that has no room under it.
    const fits = top + LINE + error.offsetHeight <= this.#area.clientHeight || top < error.offsetHeight;
    error.style.top = `${fits ? top + LINE : top - error.offsetHeight}px`;
  }
}
