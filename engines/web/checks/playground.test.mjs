// Drives the built playground as a visitor would, from a plain file server that sends no special headers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, afterEach, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { launch } from "../scripts/browser.mjs";
import { difference, heightmap, hill, isBlue, isGreen, mushroom, native, png, scratch, share, write } from "./common.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const served = [];
const server = createServer((request, response) => {
  const name = request.url.replace("/some/folder/", "") || "index.html";
  const body = readFileSync(new URL(`../playground/dist/${name}`, import.meta.url));
  served.push({ name, method: request.method, body });
  response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const site = `http://127.0.0.1:${server.address().port}/some/folder/`;
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));
// A page that a failure left open would starve the next.
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));

/** With no GPU, a frame takes both cores for a second. So the page draws only when `onDrawn` is set. */
function drawOnRequest() {
  let app;
  const set = (given) => {
    app = given;
    const { renderer = {} } = app.land ?? {};
    const { render } = renderer;
    renderer.render = (...scene) => {
      if (window.onDrawn) window.onDrawn(render.apply(renderer, scene));
      window.onDrawn = undefined;
    };
  };
  Object.defineProperty(window, "playground", { get: () => app, set });
}

class Visit {
  static async begin(hash, { context, quality = "lowest", ...options } = {}) {
    const visit = new Visit();
    visit.context = context ?? (await browser.newContext({ viewport: { width: 1000, height: 560 }, ...options }));
    visit.page = await visit.context.newPage();
    visit.page.setDefaultTimeout(120_000);
    visit.page.on("pageerror", (error) => visit.faults.push(error.message));
    visit.page.on("console", (line) => line.type() === "error" && visit.faults.push(line.text()));
    visit.page.on(
      "request",
      (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(site) || visit.faults.push(request.url()),
    );
    await visit.page.addInitScript(
      (quality) =>
        addEventListener("DOMContentLoaded", () => Object.assign(document.getElementById("quality"), { value: quality })),
      quality,
    );
    await visit.page.addInitScript(drawOnRequest);
    await visit.page.goto(site + hash);
    return visit;
  }

  faults = [];

  get(read, argument) {
    return this.page.evaluate(read, argument);
  }

  until(test, argument) {
    return this.page.waitForFunction(test, argument, { polling: 100 });
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).last().dispatchEvent("click");
  }

  /** Does something that opens other ground, and waits for that. */
  async opening(act) {
    await this.get(() => Object.assign(window, { before: window.playground?.opened }) && null);
    await act();
    await this.until(() => window.playground?.opened && playground.opened !== window.before);
  }

  async settle() {
    await this.until(() => window.playground?.opened);
    await this.get(() => playground.isSide || playground.land.terrain.load(playground.land.view, { refined: true }));
  }

  async shoot(name) {
    await this.get(
      () => playground.isSide || !playground.land || new Promise((resolve) => Object.assign(window, { onDrawn: resolve })),
    );
    return this.page.screenshot({ path: scratch(`playground-${name}.png`) });
  }

  async hold(key, test, argument) {
    await this.page.keyboard.down(key);
    await this.until(test, argument);
    await this.page.keyboard.up(key);
  }

  async drop(name, bytes) {
    await this.get(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      },
      [name, [...bytes]],
    );
  }

  async download(button) {
    await this.click("Files");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.locator(button).dispatchEvent("click")]);
    await download.saveAs(scratch(download.suggestedFilename()));
    return scratch(download.suggestedFilename());
  }

  hash() {
    return this.get(() => playground.opened.ground.hash());
  }

  /** The camera's height over the ground. */
  altitude() {
    return this.get(
      () =>
        playground.scene.camera[1] - playground.opened.ground.height([playground.scene.camera[0], playground.scene.camera[2]]),
    );
  }

  async end() {
    assert.deepEqual(this.faults, []);
    await this.context.close();
  }
}

const MEADOW = "#preset=riverlands&camera=-2215_36_1105_314_-28_15";

test("it opens on a world after a small download, shows progress, and lowers its quality when slow", async () => {
  const visit = await Visit.begin("", { quality: "medium" });
  await visit.page.locator("#progress", { hasText: "Shaping the land" }).waitFor();
  await visit.until(() => window.playground?.land.terrain?.stats().chunks > 0);
  assert.ok(served.every(({ name }) => !name.includes("terrane-full")));
  await visit.settle();
  const first = await visit.shoot("first");
  assert.ok(share(first, isGreen) > 0.2 && share(first, isBlue) > 0.08);
  // The larger module is fetched once the view is complete, for saves.
  const megabytes =
    [
      ...new Map(
        served.filter(({ name }) => !name.includes("terrane-full")).map(({ name, body }) => [name, gzipSync(body).length]),
      ).values(),
    ].reduce((sum, own) => sum + own) / 1e6;
  console.log(`the download before the first picture is ${megabytes.toFixed(2)} MB in gzip`);
  assert.ok(megabytes < 3);
  assert.equal(await visit.get(() => crossOriginIsolated), false);
  assert.ok(await visit.page.locator("#progress").isHidden());

  // So that it is slow with a GPU too.
  await visit.get(() => {
    const { renderer } = playground.land;
    renderer.render = () => {
      for (const end = performance.now() + 60; performance.now() < end; );
    };
  });
  await visit.page.selectOption("#quality", "auto", { force: true });
  await visit.page.locator("#notices", { hasText: "Frames were slow" }).waitFor();
  assert.match(await visit.get(() => playground.land.governor.rung.name), /low/);
  await visit.end();
});

test("presets, seeds, sliders and text change the world, and the link and the downloads hold it", async () => {
  const visit = await Visit.begin("#preset=highlands");
  const { page } = visit;
  await visit.settle();
  await visit.opening(() => visit.click("dunes"));
  assert.equal(await visit.hash(), native("info", "dunes").hash);
  await visit.opening(() => visit.click("Roll a seed"));
  const seed = await page.inputValue("#seed");
  assert.equal(await visit.hash(), native("info", "dunes", "--seed", seed).hash);
  await visit.until((seed) => location.hash.includes(`preset=dunes&seed=${seed}`), seed);
  await visit.opening(() => page.fill("#seed", "11").then(() => page.press("#seed", "Enter")));
  await visit.opening(() => page.getByRole("slider", { name: "Sea level" }).fill("30"));
  assert.equal(await visit.get(() => playground.opened.ground.seaLevel), 30);
  await visit.settle();
  await visit.shoot("sliders");

  await page.locator("[data-page=recipe]").dispatchEvent("click");
  const [text, hash] = [await page.inputValue("textarea"), await visit.hash()];
  assert.match(text, /^sea_level = 30/m);
  await page.fill("textarea", text.replace("sea_level", "sea_levle"));
  await page.locator("#recipe-error", { hasText: "did you mean `sea_level`" }).waitFor();
  const line = text.split("\n").findIndex((own) => own.startsWith("sea_level"));
  const marked = await visit.get(
    () => (document.getElementById("faulty-line").offsetTop + document.querySelector("textarea").scrollTop) / 18,
  );
  assert.deepEqual([Math.round(marked), await visit.hash()], [line, hash]);
  await visit.shoot("error");
  const typed = `# Æ <b>&amp;\n${text.replace("sea_level = 30", "sea_level = 12")}`;
  await visit.opening(() => page.fill("textarea", typed));
  assert.ok(await page.locator("#recipe-error").isHidden());

  assert.equal(readFileSync(await visit.download("#get-recipe"), "utf8"), typed);
  assert.equal(native("info", scratch("recipe.toml")).hash, await visit.hash());
  const glb = readFileSync(await visit.download("#get-glb"));
  const nodes = JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12))).nodes.map(({ name }) => name);
  assert.ok(nodes.filter((name) => name.startsWith("chunk_")).length > 30);

  await page.locator("#land").focus();
  await visit.hold(
    "ArrowRight",
    (heading) => Math.abs(playground.scene.camera[3] - heading) > 5,
    (await visit.get(() => playground.scene.camera))[3],
  );
  await visit.click("Copy the link");
  await page.locator("#notices", { hasText: /link/ }).waitFor();
  const [link, camera, shared] = [
    await visit.get(() => location.hash),
    await visit.get(() => playground.scene.camera),
    await visit.hash(),
  ];
  await visit.end();
  const friend = await Visit.begin(link);
  await friend.until(() => window.playground?.opened);
  assert.deepEqual([await friend.hash(), await friend.page.inputValue("textarea")], [shared, typed]);
  assert.ok((await friend.get(() => playground.scene.camera)).every((own, at) => Math.abs(own - camera[at]) < 0.02));
  await friend.end();
  assert.ok(served.every(({ name, method }) => method === "GET" && !name.includes("?")));
});

test("one can fly, walk, dig, flood, place agents, undo and see the overlays, and the edits outlast the tab", async () => {
  const visit = await Visit.begin(MEADOW);
  const { page } = visit;
  await visit.settle();
  const [untouched, plain] = [await visit.hash(), await visit.shoot("meadow")];
  await page.locator("#show-levels").check({ force: true });
  assert.ok(difference(plain, await visit.shoot("levels")) > 0.2);
  await page.locator("#show-levels").uncheck({ force: true });

  await visit.click("Dig");
  await page.mouse.click(200, 300);
  const dug = await visit.hash();
  assert.notEqual(dug, untouched);
  await page.keyboard.press("Control+z");
  assert.equal(await visit.hash(), untouched);
  await visit.click("Redo");
  assert.equal(await visit.hash(), dug);
  await page.keyboard.press("3");
  await page.keyboard.press("f");
  const crater = await visit.get(() => {
    const { view } = playground.land;
    const [x, , z] = playground.opened.ground.raycast(
      view.position.toArray(),
      view.getWorldDirection(view.up.clone()).toArray(),
      99,
    ).position;
    return [x, z];
  });
  await visit.click("Flood");
  await page.mouse.click(330, 280);
  await visit.until((at) => playground.opened.ground.ground(at).waterDepth > 0.3, crater);

  await visit.click("Agents");
  await page.mouse.click(480, 330);
  const agents = () => visit.get(() => playground.land.walkers.crowd.agents().map(({ position }) => position));
  const placed = await agents();
  assert.ok(placed.length >= 4);
  await visit.click("Call");
  await page.mouse.click(520, 220);
  await visit.until(
    ([x, , z]) =>
      playground.land.walkers.crowd.agents().every(({ position }) => Math.hypot(position[0] - x, position[2] - z) > 4),
    placed[0],
  );
  const worked = await visit.shoot("tools");
  assert.ok(difference(plain, worked) > 0.05);
  await page.locator("#show-navmesh").check({ force: true });
  await visit.until(() => playground.land.overlay.children.length === 50);
  assert.ok(difference(worked, await visit.shoot("navmesh")) > 0.2);
  await page.locator("#show-navmesh").uncheck({ force: true });

  await page.locator("#land").focus();
  await page.mouse.move(300, 200);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(500, 400);
  await page.mouse.up({ button: "right" });
  const [x, , z, heading] = await visit.get(() => playground.scene.camera);
  assert.ok(Math.abs(heading - 314) > 15);
  await visit.hold("KeyE", () => playground.scene.camera[1] > 45);
  await page.keyboard.press("g");
  await visit.hold("KeyS", ([x, z]) => Math.hypot(playground.scene.camera[0] - x, playground.scene.camera[2] - z) > 6, [x, z]);
  assert.ok(Math.abs((await visit.altitude()) - 1.7) < 0.05);

  // The water is taken back, since it would go on moving.
  await visit.click("Undo");
  await visit.until(
    () => document.getElementById("saved").textContent === "Saved in this browser" && !playground.opened.ground.hasUnsavedChanges,
  );
  assert.equal(native("info", await visit.download("#get-save")).hash, await visit.hash());
  await visit.click("Raise");
  await page.mouse.click(330, 300);
  await page.mouse.click(350, 320);
  const probe = await visit.get(() => playground.scene.camera);
  const relief = (own) =>
    own.get(
      ([x, , z]) => [...playground.opened.ground.patch({ min: [x - 60, z - 60], max: [x + 60, z + 60] }, 4).heights],
      probe,
    );
  const raised = await relief(visit);
  await page.close({ runBeforeUnload: true });
  const again = await Visit.begin("", { context: visit.context });
  await again.until(() => window.playground?.opened);
  assert.deepEqual(await relief(again), raised);
  await again.opening(() => again.page.reload());
  assert.deepEqual(await relief(again), raised);
  again.page.on("dialog", (dialog) => dialog.accept());
  await again.opening(() => again.page.locator("#forget").dispatchEvent("click"));
  assert.equal(await again.hash(), untouched);
  await again.end();
});

test("a heightmap and a painting can be walked on, a bad file is refused, and a painted map is followed", async () => {
  const visit = await Visit.begin("#preset=dunes");
  const { page } = visit;
  await visit.settle();
  const dunes = await visit.hash();
  await visit.drop("broken.png", heightmap().subarray(0, 300));
  await page.locator("#notices .is-error", { hasText: "broken.png" }).waitFor();
  assert.equal(await visit.hash(), dunes);

  const painting = png(160, 120, (x, y) => [220 - hill(140)(x, y) / 2, 90 + y / 3, 120 + 60 * Math.sin(x / 6), 255]);
  for (const [name, bytes] of [
    ["hill.png", heightmap()],
    ["painting.png", painting],
  ]) {
    await visit.opening(() => visit.drop(name, bytes));
    assert.deepEqual(await visit.get(() => playground.opened.ground.bounds.max), native("info", write(name, bytes)).size);
    await visit.settle();
    await visit.shoot(name.replace(".png", ""));
    await visit.click("Walk");
    await page.locator("#land").focus();
    await visit.hold("KeyW", (z) => playground.scene.camera[2] < z - 3, (await visit.get(() => playground.scene.camera))[2]);
    assert.ok(Math.abs((await visit.altitude()) - 1.7) < 0.05);
  }

  await visit.opening(() => visit.click("Paint"));
  const { x, y, width } = await page.locator("#map").boundingBox();
  const paint = async (brush, [column, row], milliseconds) => {
    await page.locator("#brushes").getByText(brush).dispatchEvent("click");
    await page.mouse.move(x + (width * column) / 128, y + (width * row) / 128);
    await page.mouse.down();
    await page.waitForTimeout(milliseconds);
    await page.mouse.up();
  };
  const count = (kind) =>
    visit.get((kind) => playground.opened.ground.props({ min: [240, 240], max: [330, 330] }, kind).length, kind);
  const height = await visit.get(() => playground.opened.ground.height([285, 285]));
  for (let stroke = 0; stroke < 3; stroke++) await paint("Raise", [95, 95], 200);
  await visit.until((height) => playground.opened.ground.height([285, 285]) > height + 4, height);
  for (const [brush, kind] of [
    ["Trees", "tree"],
    ["Rocks", "rock"],
    ["Grass", "grass"],
  ]) {
    const before = await count(kind);
    await paint(brush, [95, 95], 0);
    await visit.until(
      ([kind, before]) => playground.opened.ground.props({ min: [240, 240], max: [330, 330] }, kind).length > before,
      [kind, before],
    );
  }
  await page.waitForTimeout(1000);
  const painted = await visit.hash();
  await visit.opening(() => visit.click("Start again"));
  assert.equal(await visit.get(() => playground.opened.ground.height([285, 285])), height);
  await visit.opening(() => visit.click("Undo a stroke"));
  await visit.until((hash) => playground.opened.ground.hash() === hash, painted);
  assert.ok((await visit.get(() => playground.opened.ground.height([100, -200]))) < 0);
  await visit.settle();
  assert.ok(share(await visit.shoot("paint"), isGreen) > 0.05);
  await visit.end();
});

test("a sprite is blown up in side view, and its top falls", async () => {
  const visit = await Visit.begin("#preset=islands");
  const { page } = visit;
  await visit.settle();
  await page.mouse.click(330, 300);
  await visit.shoot("islands");
  await visit.opening(() => visit.drop("mushroom.png", mushroom()));
  const solid = (pixel) => visit.get((pixel) => playground.opened.ground.pixel(pixel) !== null, pixel);
  assert.ok(await solid([200, 80]));
  await page.locator("#size").fill("9");
  await page.mouse.click(330, 330);
  await page.waitForTimeout(400);
  await visit.shoot("falling");
  await visit.until(() => playground.opened.ground.materialCounts()[0] > 26_000);
  assert.equal(await solid([200, 80]), false);
  await visit.shoot("fallen");
  await visit.click("Undo");
  assert.ok(await solid([200, 80]));
  assert.equal(
    native("carve", await visit.download("#get-save")).solid,
    await visit.get(() => playground.opened.ground.materialCounts()[0]),
  );
  await visit.opening(() => visit.click("3D"));
  assert.equal(await visit.hash(), native("info", "riverlands").hash);
  await visit.end();
});

test("it works by touch at a phone's width", async () => {
  const visit = await Visit.begin(MEADOW, { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });
  const { page } = visit;
  const session = await visit.context.newCDPSession(page);
  const touch = (type, ...points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  const outside = () =>
    visit.get(() =>
      [...document.querySelectorAll("button, input, select")]
        .filter((own) => own.offsetParent && (own.getBoundingClientRect().right > 360 || own.getBoundingClientRect().left < 0))
        .map((own) => own.outerHTML),
    );
  await visit.settle();
  const [untouched, before] = [await visit.hash(), await visit.get(() => playground.scene.camera)];
  await page.getByRole("button", { name: "Blast" }).tap();
  await page.touchscreen.tap(180, 330);
  assert.notEqual(await visit.hash(), untouched);
  await page.getByRole("button", { name: "Look" }).tap();
  await touch("touchStart", [200, 200]);
  await touch("touchMove", [150, 200]);
  await touch("touchMove", [100, 200]);
  await touch("touchEnd");
  await visit.until((heading) => playground.scene.camera[3] > heading + 5, before[3]);
  const stick = await page.locator("#stick").boundingBox();
  await touch("touchStart", [stick.x + 52, stick.y + 95]);
  await visit.until((y) => playground.scene.camera[1] > y + 2, before[1]);
  await touch("touchEnd");
  await visit.settle();
  await visit.shoot("phone");
  assert.deepEqual(await outside(), []);
  await page.getByRole("button", { name: "Menu" }).tap();
  await visit.shoot("phone-menu");
  assert.deepEqual(await outside(), []);
  await visit.end();
});

test("text from a link stays text, and a bad link says why", async () => {
  const markup = '<img src=x onerror="document.title=1">';
  const link = (text) => `#recipe=${deflateSync(text).toString("base64url")}`;
  const visit = await Visit.begin(link(`preset = "dunes"\n'${markup}' = 1`));
  const { page } = visit;
  await page.locator("#recipe-error", { hasText: markup }).waitFor();
  const cases = [
    [`#preset=${encodeURIComponent(markup)}`, markup],
    [link('preset = "dunes"').slice(0, -6), "damaged or cut off"],
    [link("#".repeat(50 << 20)), "past the limit of 4 MiB"],
    ["#save=nothing", "only the browser which made it"],
  ];
  for (const [hash, message] of cases) {
    await visit.get((hash) => Object.assign(location, { hash }) && null, hash);
    await page.locator("#notices", { hasText: message }).waitFor();
  }
  assert.deepEqual([await page.locator("img").count(), await page.title()], [0, "Terrane playground"]);
  await visit.end();
});

test("with no WebGL2 it says so, and the side view still works", async () => {
  const plain = await launch(["--disable-3d-apis"]);
  try {
    const visit = await Visit.begin("", { context: await plain.newContext({ viewport: { width: 1000, height: 560 } }) });
    await visit.page.getByText("This browser has no WebGL2").waitFor();
    await visit.shoot("no-webgl");
    await visit.opening(() => visit.click("Side view"));
    assert.ok(await visit.page.locator("#no-webgl").isHidden());
    await visit.end();
  } finally {
    await plain.close();
  }
});

test("no way of opening a world takes the place of other edits", async () => {
  const visit = await Visit.begin("#preset=dunes");
  const { page } = visit;
  const edited = () => visit.get(() => [playground.opened.ground.seed, playground.opened.ground.editedAreas()]);
  const dig = async (x) => {
    await visit.get((x) => playground.opened.ground.apply({ crater: { at: [x, 0], radius: 4 } }) && playground.keep(true), x);
    return edited();
  };
  await visit.until(() => window.playground?.opened);
  const first = await dig(0);
  await visit.opening(() => page.fill("#seed", "2").then(() => page.press("#seed", "Enter")));
  await dig(500);
  await page.locator("[data-page=recipe]").dispatchEvent("click");
  await visit.opening(async () => page.fill("textarea", (await page.inputValue("textarea")).replace("seed = 2", "seed = 1")));
  const [carried, name] = [await edited(), await visit.get(() => playground.opened.name)];
  await visit.opening(() => page.locator("#presets [name=dunes]").dispatchEvent("click"));
  assert.deepEqual(await edited(), first);
  await visit.click("Files");
  await visit.opening(() => page.locator(`#worlds [name="${name}"]`).dispatchEvent("click"));
  assert.deepEqual(await edited(), carried);
  await visit.shoot("files");

  const files = [
    { name: "hill.toml", mimeType: "text/plain", buffer: Buffer.from('[heightmap]\r\nfile = "maps/hill.png"\r\n') },
    { name: "hill.png", mimeType: "image/png", buffer: heightmap() },
  ];
  await visit.opening(() => page.setInputFiles("#chosen", files));
  const dug = await dig(40);
  await visit.opening(() => page.setInputFiles("#chosen", files));
  assert.deepEqual(await edited(), dug);
  for (let roll = 0; roll < 13; roll++) await visit.opening(() => page.locator("#roll").dispatchEvent("click"));
  await visit.opening(() => page.locator("#presets [name=dunes]").dispatchEvent("click"));
  assert.deepEqual(await edited(), first);
  await visit.until(() => location.hash.includes("preset=dunes"));
  await visit.opening(() => page.locator("#presets [name=canyon]").dispatchEvent("click"));
  await visit.until(() => location.hash.includes("preset=canyon"));
  await visit.opening(() => page.goBack());
  assert.deepEqual(await edited(), first);
  await visit.end();
});
