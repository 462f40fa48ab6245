// Files in and out.

import { type OpenOptions, removeSave, World } from "terrane";
import type { App } from "../app.js";
import { savedWorlds } from "../keeper.js";
import { openFiles, openRecipe, openSave } from "../opening.js";
import { byId, download, make, notify, progress } from "../page.js";

/** In spacings: how far a glTF reaches. */
const GLB_RANGE = 2500;

function watchDrops(open: (files: File[]) => void): void {
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      document.body.classList.toggle("is-dropping", type === "dragover");
      if (type === "drop") open([...(event.dataTransfer?.files ?? [])]);
    });
  }
  const chosen = byId<HTMLInputElement>("chosen");
  byId("choose").onclick = () => chosen.click();
  chosen.onchange = () => {
    open([...(chosen.files ?? [])]);
    chosen.value = "";
  };
}

async function downloadGlb({ land, opened }: App): Promise<void> {
  if (!land || !(opened?.ground instanceof World)) return;
  const { bounds, spacing } = opened.ground;
  progress("glb", "Building the glTF");
  try {
    const options = { viewRange: bounds ? undefined : GLB_RANGE * spacing, detail: 0.6, volumes: true };
    download("terrain.glb", await opened.ground.toGlb(land.view.position.toArray(), options));
  } finally {
    progress("glb");
  }
}

async function copyLink(app: App): Promise<void> {
  const { recipe, preset } = app.link;
  if (recipe === undefined && preset === undefined)
    return notify("A link cannot hold this world's files. Download the save, and send that.");
  await app.updateAddress();
  const isCopied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  notify(
    isCopied
      ? "The link is copied. It holds the recipe and the camera, but not your edits."
      : "Copy the link from the address bar.",
  );
}

async function forget(app: App): Promise<void> {
  const { opened } = app;
  if (!opened) return;
  if (!opened.recipe) return notify("This ground has no recipe to make it from again. Use Undo.");
  if (!confirm("Remove all your edits of this world?")) return;
  const open = async () => {
    await removeSave(opened.name);
    return openRecipe(opened.recipe, opened.files);
  };
  await app.open(open, { isRevision: true });
}

async function listWorlds(app: App): Promise<void> {
  const buttons = (await savedWorlds()).map(({ name, label, savedAt }) => {
    const time = savedAt.toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
    const onclick = () => app.open(() => openSave(name));
    return make("button", { type: "button", className: "world", name, onclick }, `${label} `, make("small", {}, time));
  });
  const [list, key] = [byId("worlds"), (all: HTMLButtonElement[]) => String(all.map((own) => own.name + own.textContent))];
  // A button that is replaced under a pointer loses its click.
  if (key(buttons) !== key([...list.querySelectorAll("button")])) list.replaceChildren(...buttons);
}

export function watchFiles(app: App): void {
  const like = byId<HTMLSelectElement>("like");
  const countries = app.presets.filter(({ recipe }) => /^generator = 2/m.test(recipe));
  like.append(...countries.map(({ name }) => make("option", {}, name)));
  const reading = (): OpenOptions => ({
    like: like.value || undefined,
    readAs: (byId<HTMLSelectElement>("read-as").value || undefined) as OpenOptions["readAs"],
    spacing: byId<HTMLInputElement>("pixel-size").valueAsNumber || undefined,
  });
  let last: { files: File[]; name?: string } | undefined;
  const open = async (files: File[]): Promise<void> => {
    if (files.length === 0) return;
    const before = app.opened;
    await app.open(() => openFiles(files, app.isSide, reading()));
    if (app.opened !== before) last = { files, name: app.opened?.name };
  };
  watchDrops(open);
  // The files that are open are read again.
  for (const id of ["like", "read-as", "pixel-size"])
    byId(id).onchange = () => last && last.name === app.opened?.name && open(last.files);
  byId("get-recipe").onclick = () =>
    app.opened?.recipe ? download("recipe.toml", app.opened.recipe) : notify("This ground has no recipe.");
  byId("get-save").onclick = async () => app.opened && download("world.terrane", await app.opened.ground.toBytes());
  byId("get-glb").onclick = () => downloadGlb(app);
  setInterval(() => byId("page-files").offsetParent && listWorlds(app), 1000);
  byId("copy-link").onclick = () => copyLink(app);
  byId("forget").onclick = () => forget(app);
}
