// The page's elements, and what it tells its user. Text only ever goes in as text.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Presses one of a group of buttons, or none. */
export function press(group: HTMLElement, isPressed: (button: HTMLButtonElement) => boolean): void {
  for (const button of group.querySelectorAll("button")) button.ariaPressed = String(isPressed(button));
}

/** Fills a group with a button for each name. */
export function fillChoices(group: HTMLElement, names: readonly string[], choose: (name: string) => void): void {
  group.replaceChildren(...names.map((name) => make("button", { type: "button", name, onclick: () => choose(name) }, name)));
}

export function notify(message: string, isError = false): void {
  const [all, text] = [byId("notices"), message.length > 600 ? `${message.slice(0, 600)}…` : message];
  if ([...all.children].some((own) => own.textContent === text)) return;
  const notice = make("p", { className: isError ? "is-error" : "" }, text);
  all.append(notice);
  if (all.children.length > 3) all.firstElementChild?.remove();
  setTimeout(() => notice.remove(), isError ? 12_000 : 7000);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function report(error: unknown): void {
  notify(messageOf(error), true);
}

const underWay = new Map<string, [label: string, fraction?: number]>();

/** Shows how far a task has come, or with no label that it is over. The task that began first is the one shown. */
export function progress(task: string, label?: string, fraction?: number): void {
  if (label) underWay.set(task, [label, fraction]);
  else underWay.delete(task);
  const [box, [first]] = [byId("progress"), underWay.values()];
  box.hidden = !first;
  if (!first) return;
  const [text, bar] = box.children as unknown as [HTMLElement, HTMLProgressElement];
  if (text.textContent !== first[0]) text.textContent = first[0];
  if (first[1] === undefined) bar.removeAttribute("value");
  else bar.value = first[1];
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Whether a key is meant for the control that has the focus. */
export function isForControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, select, #seed, #pixel-size")) return true;
  return (
    target.matches("input, button, #map") &&
    (key === " " || key === "Enter" || (key.startsWith("Arrow") && !target.matches("button")))
  );
}
