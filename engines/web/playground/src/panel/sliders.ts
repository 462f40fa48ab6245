// Sliders for the numbers of a recipe that change it most.

import { byId, make } from "../page.js";
import { knobs, withNumber } from "../recipe-text.js";

export class Sliders {
  #text = "";
  #change: (text: string) => void;

  constructor(change: (text: string) => void) {
    this.#change = change;
  }

  /** Text that they made themselves leaves them as they are, so that none moves under a hand. */
  set(text: string): void {
    if (text === this.#text) return;
    this.#text = text;
    const all = knobs(text).map(({ label, line, value, range: [low, high] }) => {
      const step = 10 ** Math.floor(Math.log10((high - low) / 40));
      const shown = make("output", {}, String(value));
      const input = make("input", {
        type: "range",
        ariaLabel: label,
        min: `${low}`,
        max: `${high}`,
        step: `${step}`,
        value: `${value}`,
      });
      input.oninput = () => shown.replaceChildren(input.value);
      input.onchange = () => {
        this.#text = withNumber(this.#text, line, input.valueAsNumber);
        this.#change(this.#text);
      };
      return make("label", { className: "slider" }, label, shown, input);
    });
    byId("sliders").replaceChildren(...all);
  }
}
