// The three.js layer and the browser's saves, in Chromium.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { blankPage, launch } from "../scripts/browser.mjs";
import { difference, isBlue, isGreen, share, write } from "./common.mjs";

const browser = await launch();
after(() => browser.close());

/** Gives `check` a page whose `kit` is page.mjs, and fails on whatever that logs. */
async function inPage(check) {
  const [{ page, close }, logged] = [await blankPage(browser), []];
  page.on("pageerror", (error) => logged.push(error.message));
  page.on(
    "console",
    (line) => ["error", "warning"].includes(line.type()) && !/GPU stall/.test(line.text()) && logged.push(line.text()),
  );
  const start = () => page.evaluate(async () => void Object.assign(window, { kit: await import("/scripts/page.mjs") }));
  const shoot = async (name) => {
    const url = await page.evaluate(async () => {
      await view.terrain.load(view.camera, { refined: true });
      view.renderer.render(view.scene, view.camera);
      return view.renderer.domElement.toDataURL();
    });
    const picture = Buffer.from(url.split(",")[1], "base64");
    write(`three-${name}.png`, picture);
    return picture;
  };
  try {
    await start();
    await check({ page, shoot, start });
    assert.deepEqual(logged, []);
  } finally {
    await close();
  }
}

const MEADOW = [-2215, 1105];

test("one edit shows in ground, water, volumes and structures, and lights and shadows are shared", () =>
  inPage(async ({ page, shoot }) => {
    await page.evaluate(async ([x, z]) => {
      window.world = await kit.terrane.World.open("riverlands");
      window.view = kit.stage(world, { quality: "low", viewRange: 3000 });
      window.y = world.height([x, z]);
      view.terrain.weather.wind = [0, 0];
      view.camera.position.set(x, y + 4, z);
      view.camera.lookAt(x - 10, y + 1, z - 10);
    }, MEADOW);
    const meadow = await shoot("meadow");
    assert.ok(share(meadow, isGreen) > 0.3 && share(meadow, isBlue) > 0.05);
    const { impostors, workers } = await page.evaluate(() => view.terrain.stats());
    assert.ok(impostors > 10_000 && workers >= 2);

    await page.evaluate(([x, z]) => {
      world.apply({ crater: { at: [x - 9, z - 7], radius: 5 } });
      world.apply({ pour: { at: [x - 9, z - 7], volume: 25 } });
      world.apply({ flow: { seconds: 20 } });
      world.apply({ add_structure: { model: "box", position: [x - 8, y, z - 18], scale: [3, 4, 3] } });
      world.apply({ fill: { from: [x - 22, y, z - 8], to: [x - 20, y + 5, z - 14], radius: 1.5, material: "rock" } });
    }, MEADOW);
    assert.ok(difference(meadow, await shoot("edited")) > 0.08);
    await page.evaluate(() => {
      while (world.undo());
    });
    assert.ok(difference(meadow, await shoot("undone")) < 0.02);

    await page.evaluate(([x, z]) => {
      const { Mesh, BoxGeometry, MeshStandardMaterial } = kit.three;
      const roof = new Mesh(new BoxGeometry(40, 1, 40), new MeshStandardMaterial());
      roof.position.set(x - 30, y + 25, z + 8);
      view.scene.add(Object.assign(roof, { castShadow: true, name: "roof" }));
    }, MEADOW);
    assert.ok(difference(meadow, await shoot("shaded")) > 0.15, "a game's mesh shades the ground");

    await page.evaluate(([x, z]) => {
      world.apply({ dig: { from: [x, y - 12, z], to: [x - 30, y - 12, z - 30], radius: 3 } });
      view.camera.position.y = y - 12;
    }, MEADOW);
    const isLit = (red) => red > 50;
    assert.ok(share(await shoot("dark"), isLit) < 0.01);
    await page.evaluate(() => void view.scene.add(view.camera.add(new kit.three.PointLight("#fff", 40))));
    assert.ok(share(await shoot("lamp"), isLit) > 0.3);

    const held = await page.evaluate(() => {
      view.scene.getObjectByName("roof").geometry.dispose();
      view.terrain.dispose();
      return view.renderer.info.memory;
    });
    // three.js keeps one texture of its own.
    assert.ok(held.geometries === 0 && held.textures <= 1, JSON.stringify(held));
  }));

test("a game's own model is drawn for a structure, and follows its edits", () =>
  inPage(async ({ page, shoot }) => {
    await page.evaluate(async () => {
      const { Mesh, BoxGeometry, MeshBasicMaterial } = kit.three;
      const box = new Mesh(new BoxGeometry().translate(0, 0.5, 0), new MeshBasicMaterial({ color: "#f00" }));
      window.world = await kit.terrane.World.fromRecipe("[[noise]]\namplitude = 0");
      window.view = kit.stage(world, { quality: "low", viewRange: 600, models: { box } });
      world.apply({ add_structure: { model: "box", position: [0, 0, -9], scale: [4, 4, 4], id: 7 } });
      view.camera.position.set(0, 2, 0);
    });
    const isRed = (red, green, blue) => red > 120 && green < 40 && blue < 40;
    assert.ok(share(await shoot("own-model"), isRed) > 0.1);
    await page.evaluate(() => void world.apply({ move_structure: { id: 7, position: [0, 0, 30] } }));
    assert.equal(share(await shoot("own-model-moved"), isRed), 0);
    assert.equal(await page.evaluate(() => view.terrain.getObjectByName("structure 7").position.z), 30);
  }));

test("level ground looks as sharp a million kilometres out, with any kind of depth", () =>
  inPage(async ({ page, shoot }) => {
    const pictures = [];
    // Textures and clouds repeat in this many metres.
    for (const [x, parameters] of [
      [0, {}],
      [32_768 * 30_000, {}],
      [0, { logarithmicDepthBuffer: true }],
    ]) {
      await page.evaluate(
        async ([x, parameters]) => {
          window.view?.terrain.dispose();
          const world = await kit.terrane.World.fromRecipe(
            '[[noise]]\namplitude = 0\n[[material]]\nname = "gravel"\ncolour = "#8a8168"\npatch_colour = "#8a8168"',
          );
          world.apply({ crater: { at: [x, -9], radius: 4 } });
          window.view = kit.stage(world, { quality: "low", viewRange: 600 }, parameters);
          view.terrain.weather.wind = [0, 0];
          view.camera.position.set(x + 0.3, 2.5, 0);
          view.camera.lookAt(x, 0, -9);
        },
        [x, parameters],
      );
      pictures.push(await shoot(`depth-${pictures.length}`));
    }
    assert.ok(share(pictures[0], (red, _, blue) => red > blue) > 0.5);
    for (const other of pictures.slice(1)) assert.ok(difference(pictures[0], other) < 0.01);
  }));

test("where workers cannot start, it builds on the page's thread", () =>
  inPage(async ({ page, shoot }) => {
    await page.evaluate(async () => {
      const Real = Worker;
      window.Worker = () => new Real(URL.createObjectURL(new Blob(["throw new Error()"])));
      const world = await kit.terrane.World.open("archipelago");
      window.view = kit.stage(world, { quality: "low", viewRange: 2500 });
      view.camera.position.set(-640, 75, 1050);
      view.camera.lookAt(-840, 20, 600);
    });
    assert.ok(share(await shoot("no-workers"), isGreen) > 0.05);
    const { workers, chunks } = await page.evaluate(() => view.terrain.stats());
    assert.ok(workers === 0 && chunks > 100);
  }));

test("memory stays bounded over a long way", () =>
  inPage(async ({ page }) => {
    const held = await page.evaluate(async () => {
      const world = await kit.terrane.World.open("highlands");
      const { terrain, camera, renderer } = kit.stage(world, { quality: "low", viewRange: 1500 });
      const all = [];
      for (let stop = 0; stop < 24; stop++) {
        camera.position.set(3000 * stop, world.height([3000 * stop, 0]) + 20, 0);
        await terrain.load(camera, { refined: true });
        let objects = 0;
        terrain.traverse(() => objects++);
        all.push({ objects, textures: renderer.info.memory.textures, bytes: terrain.stats().workerBytes });
      }
      return all;
    });
    for (const key of ["objects", "textures", "bytes"]) {
      const [early, late] = [held.slice(0, 12), held.slice(12)].map((half) => Math.max(...half.map((own) => own[key])));
      assert.ok(late < 1.3 * early, `${key} grew from ${early} to ${late}`);
    }
  }));

test("saves outlast a reload, and a second writer is refused", () =>
  inPage(async ({ page, start }) => {
    const hashes = await page.evaluate(async () => {
      const { World, SideTerrain } = kit.terrane;
      const [world, side] = [await World.open("highlands"), await SideTerrain.open("caves", { size: [256, 128] })];
      world.apply({ crater: { at: [0, 0], radius: 6 } });
      const wasUnsaved = world.hasUnsavedChanges;
      const first = world.saveAs("slot");
      world.apply({ crater: { at: [20, 0], radius: 6 } });
      await Promise.all([first, world.save(), side.saveAs("side")]);
      return [wasUnsaved, world.hasUnsavedChanges, world.hash(), side.hash()];
    });
    await page.reload();
    await start();
    const outcome = await page.evaluate(async () => {
      const { World, SideTerrain, listSaves, removeSave } = kit.terrane;
      const [one, other, side] = [await World.load("slot"), await World.load("slot"), await SideTerrain.load("side")];
      const loaded = [true, one.hasUnsavedChanges, one.hash(), side.hash()];
      one.apply({ crater: { at: [40, 0], radius: 6 } });
      await one.save();
      const refusal = await other.save().catch(({ kind }) => kind);
      await removeSave("side");
      const missing = await World.load("side").catch(({ message }) => message);
      return {
        loaded,
        refusal,
        missing,
        isKept: (await World.load("slot")).hash() === one.hash(),
        names: (await listSaves()).map(({ name }) => name),
      };
    });
    assert.deepEqual(outcome, {
      loaded: hashes,
      refusal: "conflict",
      missing: "this browser has no save called `side`",
      isKept: true,
      names: ["slot"],
    });
  }));
