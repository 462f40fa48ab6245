// Worlds under Node, against the native command.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { around, isSideView, Model, presets, SideTerrain, TerraneError, World } from "terrane";
import { fixture, heightmap, mushroom, native, root, scratch, seeded, write } from "./common.mjs";

const failsWith = (kind, pattern) => (error) =>
  error instanceof TerraneError && error.kind === kind && pattern.test(error.message);

const asSent = (edit) => JSON.parse(JSON.stringify(edit));

test("every preset has the native hash and heights", async () => {
  const points = [
    [0.5, 3.25],
    [1234.5, 2087.75],
    [4000, 5000],
  ];
  for (const { name } of (await presets()).filter((own) => !own.isSideView)) {
    const fractions = [];
    const world = await World.open(name, { seed: 7, onProgress: (fraction) => fractions.push(fraction) });
    const theirs = native("sample", name, "--seed", 7, ...points.flatMap((point) => ["--at", point]));
    assert.deepEqual(
      points.map((point) => world.height(point)),
      theirs.points.map(({ height }) => height),
      name,
    );
    if (name !== "valley") assert.equal(world.hash(), native("info", name, "--seed", 7).hash, name);
    else assert.ok(new Set(fractions).size > 3, "its erosion reports its progress");
  }
});

test("edits of every kind give the native hash, and saves go both ways", async () => {
  const world = await World.open("riverlands");
  const [x, z] = [-2032, 1150];
  const y = world.height([x, z]);
  const edits = [
    { crater: { at: [x, z], radius: 9 } },
    { flatten: { at: [x + 30, z], radius: 8 } },
    { smooth: { at: [x + 8, z], radius: 6 } },
    { paint: { at: [x, z - 20], radius: 4, colour: "#aa3311" } },
    { stamp: { at: [x - 30, z - 30], size: 10, height: 2, picture: { size: [2, 2], values: [0, 65535, 30000, 0] } } },
    { dig: { from: [x + 20, y - 3, z - 20], to: [x + 40, y - 5, z - 20], radius: 2.5 } },
    { fill_box: { at: [x, y + 6, z - 40], size: [4, 2, 3], material: "rock" } },
    {
      level: {
        points: [
          [x - 20, z - 50],
          [x + 10, z - 60],
        ],
        width: 4,
        material: "dirt",
      },
    },
    { add_prop: { kind: "tree", at: [x + 3, z - 30] } },
    {
      add_model: {
        name: "unused",
        model: {
          vertices: [
            [0, 0, 0],
            [1, 0, 0],
            [0, 0, 1],
          ],
          triangles: [[0, 2, 1]],
        },
      },
    },
    { add_structure: { model: "box", position: [x + 30, y + 1, z], scale: [4, 2, 4] } },
    { add_link: { from: [x, y, z], to: [x + 30, y, z] } },
    { pour: { at: [x, z], volume: 60 } },
    { flow: { seconds: 3 } },
  ];
  for (const edit of edits) world.apply(edit);
  const list = write("edits.jsonl", edits.map((edit) => JSON.stringify(edit)).join("\n"));
  assert.equal(world.hash(), native("edit", "riverlands", "--edits", list, "-o", scratch("native.terrane")).hash);

  world.setData("player", Uint8Array.of(1, 2, 3));
  const ours = write("ours.terrane", await world.toBytes());
  assert.equal(native("info", ours).hash, world.hash());
  const later = native("edit", ours, "--crater", `${x},${z + 50},5`).hash;
  const reopened = await World.open(readFileSync(ours));
  assert.equal(reopened.hash(), later);
  assert.deepEqual(reopened.data("player"), Uint8Array.of(1, 2, 3));
  assert.equal((await World.open(readFileSync(scratch("native.terrane")))).hash(), world.hash());

  const [marker] = world.markers(around([x, z], 50));
  assert.deepEqual(world.marker(marker.id), marker);
  world.apply(asSent({ remove_marker: marker.id }));
  assert.equal(world.marker(marker.id), null);
  assert.deepEqual(world.markers(around([x, z], 50)), []);
  assert.ok(world.undo());
  assert.deepEqual(world.markers(around([x, z], 50)), [marker]);
});

test("a client keeps up through a player's undo, and when it comes back with edits", async () => {
  const [server, client] = [await World.open("highlands"), await World.open("highlands")];
  const join = () => {
    for (const area of [...client.editedAreas(), ...server.editedAreas()]) client.applyRegion(server.region(area));
  };
  const before = server.height([1500, 300]);
  server.applyAs(1, { crater: { at: [1500, 300], radius: 6 } });
  server.applyAs(2, { raise: { at: [0, 0], radius: 6, height: 2 } });
  join();
  const hash = server.hash();
  client.applyRegion(server.region(server.undoAs(1).area));
  assert.deepEqual([client.hash(), client.height([1500, 300]), server.undoAs(1)], [server.hash(), before, null]);
  client.applyRegion(server.region(server.redoAs(1).area));
  assert.deepEqual([client.hash(), server.hash(), server.redoAs(1)], [hash, hash, null]);
  client.apply({ crater: { at: [-3000, 0], radius: 6 } });
  join();
  assert.equal(client.hash(), hash);
});

test("models, structures and their data travel as JSON", async () => {
  const [server, client] = [await World.open("highlands"), await World.open("highlands")];
  const send = (edit) => client.apply(asSent(edit)) && server.apply(edit);
  const models = {
    footbridge: await Model.footbridge(20),
    house: await Model.house(),
    ramp: await Model.fromBytes("ramp.obj", Buffer.from("v 0 0 0\nv 0.1 0 4\nv 4 1 0\nf 1 2 3\n")),
  };
  for (const [name, model] of Object.entries(models)) send({ add_model: { name, model } });
  assert.deepEqual(client.modelNames(), ["box", "footbridge", "house", "ramp"]);
  const reach = Math.max(...models.footbridge.vertices.map(([x]) => x));
  assert.ok(reach >= 10 && reach < 14 && models.ramp.triangles.length === 1);
  const id = send({ add_structure: { model: "house", position: [5, 400, 5] } }).structureAdded;
  send({ attach: { to: { structure: id }, data: [1, 2] } });
  send({ attach: { to: { ground: [90.5, 7.5] }, data: [3] } });
  assert.equal(client.hash(), server.hash());
  assert.equal(client.structure(id).model, "house");
  assert.equal(client.structureMesh(id).triangles.length, 3 * models.house.triangles.length);
  assert.equal(client.raycast([5, 500, 5], [0, -1, 0], 200).structure, id);
  assert.deepEqual(client.anchors(around([0, 0], 20)), [{ structure: id }]);
  assert.deepEqual(client.anchors(around([90, 7], 20)), [{ ground: [90, 7] }]);

  const typed = { attach: { to: { structure: id }, data: Uint8Array.of(1) } };
  assert.throws(() => server.apply(typed), failsWith("argument", /`attach.data`: JSON cannot hold a typed array/));
  assert.throws(() => server.applyAs(1, { remove_marker: 1n }), failsWith("argument", /JSON cannot hold a bigint/));
  await assert.rejects(Model.footbridge(2), failsWith("argument", /use 4 to 200/));
});

test("sites, roads and water are found one by one, and a bridge is removed by its structure", async () => {
  const [world, area] = [await World.open("riverlands"), around([-1066, 171], 1500)];
  const { sites, roads, rivers } = world.features(area);
  const villages = sites.filter(({ kind }) => kind === "village");
  assert.ok(villages.length > 0 && villages.length < sites.length);
  assert.deepEqual([world.sites(area), world.sites(area, "village"), world.siteRoads(area)], [sites, villages, roads]);
  assert.deepEqual([world.site(sites[0].id), world.site(roads[0].to).id], [sites[0], roads[0].to]);
  const [{ structure }] = roads.flatMap(({ bridges }) => bridges);
  assert.equal(world.structure(structure).model, "bridge");
  world.apply({ remove_structure: structure });
  assert.equal(world.structure(structure), null);

  const wet = rivers.flatMap(({ points }) => points.map(([x, , z]) => [x, z])).find((point) => world.waterDepth(point) > 0.3);
  assert.ok(Math.abs(world.waterLevel(wet) - world.height(wet) - world.waterDepth(wet)) < 1e-3);
  assert.deepEqual([world.waterDepth([-2215, 1105]), world.waterLevel([-2215, 1105])], [0, null]);
  const map = (colours) => world.map(around(wet, 100), 16, { colours }).rgba;
  assert.deepEqual(map("natural"), map());
  assert.notDeepEqual(map("biomes"), map());
});

test("the first release's saves open whole", async () => {
  const [world, side] = [await World.open(fixture("format-1.terrane")), await SideTerrain.open(fixture("side-1.terrane"))];
  const original = native("info", write("format-1.terrane", fixture("format-1.terrane")));
  assert.equal(world.hash(), original.hash);
  assert.equal(native("info", write("again.terrane", await world.toBytes())).hash, original.hash);
  assert.equal(side.hash(), native("carve", write("side-1.terrane", fixture("side-1.terrane"))).hash);
  assert.deepEqual([await isSideView(fixture("side-1.terrane")), await isSideView(fixture("format-1.terrane"))], [true, false]);
});

test("edits that are paged out reach saves, copies and undo", async () => {
  const [cramped, roomy] = await Promise.all(
    [{ edits: 100_000, undo: 400_000 }, {}].map((memory) => World.open("highlands", { memory })),
  );
  for (const world of [cramped, roomy]) {
    for (let at = 0; at < 30; at++) world.apply({ crater: { at: [90 * at, 0], radius: 20 } });
    world.apply({ raise: { at: [0, 500], radius: 150, height: 3 } });
    assert.ok(world.undo());
  }
  const reopened = await World.open(await cramped.toBytes(), { memory: { edits: 100_000 } });
  reopened.apply({ crater: { at: [45, 0], radius: 40 } });
  roomy.apply({ crater: { at: [45, 0], radius: 40 } });
  assert.equal((await World.open(await reopened.toBytes())).hash(), roomy.hash());
  assert.equal(reopened.height([900, 1]), roomy.height([900, 1]));
});

test("a world takes over the edits of one that was made of a file", async () => {
  const [old, fresh] = [await World.open(heightmap(), { spacing: 1 }), await World.open("highlands")];
  const [before, depth] = [fresh.height([40, 40]), old.height([40, 40])];
  old.apply({ lower: { at: [40, 40], radius: 9, depth: 3 } });
  fresh.takeOverFrom(old);
  assert.ok(
    Math.abs(before - fresh.height([40, 40]) - (depth - old.height([40, 40]))) < 1e-3 && before - fresh.height([40, 40]) > 2.9,
  );
});

test("a recipe reads the same however it was saved, with the files that it names", async () => {
  const text = 'spacing = 2\n[heightmap]\nfile = "maps/hill.png"\nheight_range = [0, 40]\n';
  const files = { "maps/hill.png": heightmap() };
  const clean = await World.fromRecipe(text, { files });
  const saved = [Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`), Buffer.from(`\ufeff${text}`, "utf16le")];
  for (const bytes of saved) {
    for (const name of ["World.TOML", "world.toml.txt", undefined])
      assert.equal((await World.open(bytes, { name, files })).hash(), clean.hash());
  }
  assert.equal((await World.open(new File([text], "world.toml"), { files })).height([128, 128]), clean.height([128, 128]));
  assert.deepEqual(Object.keys(clean.files()), ["maps/hill.png"]);
  await assert.rejects(World.fromRecipe(text), failsWith("io", /maps\/hill.png: it is not among the files/));
});

const data = join(root, "../shared/data/heightmaps");
test("real elevation data has the native hash", { skip: !existsSync(data) && "it needs ../shared/data" }, async () => {
  const names = readdirSync(data).filter((name) => /\.(png|tiff?|hgt|asc|exr)$/.test(name));
  assert.ok(names.length > 3);
  for (const name of names) {
    const [world, theirs] = [
      await World.open(readFileSync(join(data, name)), { name }),
      native("sample", join(data, name), "--at", "50,50"),
    ];
    assert.equal(world.height([50, 50]), theirs.points[0].height, name);
  }
});

test("errors have the library's words and kinds, and change nothing", async () => {
  await assert.rejects(World.open("riverland"), failsWith("io", /did you mean `riverlands`/));
  await assert.rejects(World.open("maps/alps.png"), failsWith("argument", /give a file's bytes/));
  await assert.rejects(
    World.fromRecipe('preset = "sierra"\n[land]\npeek_height = 3'),
    failsWith("recipe", /line 3: unknown key `peek_height`; did you mean `peak_height`/),
  );
  await assert.rejects(World.open("sierra", { sead: 1 }), failsWith("argument", /unknown field `sead`/));
  await assert.rejects(World.open(fixture("side-1.terrane")), failsWith("format", /`side` save/));
  await assert.rejects(World.load("slot"), failsWith("io", /no IndexedDB/));
  const world = await World.open("highlands");
  const [hash, cycle] = [world.hash(), {}];
  cycle.crater = cycle;
  assert.throws(
    () => world.apply({ crater: { at: [0, 0], radius: 5, depth: Number.NaN } }),
    failsWith("argument", /`crater.depth`: it is NaN/),
  );
  assert.throws(() => world.apply({ crater: { at: [0, 0, 0], radius: 5 } }), failsWith("argument", /crater.at/));
  assert.throws(() => world.apply({ crater: { at: [0, 0], radius: 1e6 } }), TerraneError);
  assert.throws(() => world.apply(cycle), failsWith("argument", /not plain data/));
  assert.throws(() => world.patch(around([0, 0], 1e6), 1), failsWith("limit", /limit/));
  assert.throws(() => world.height([Number.NaN, 0]), TerraneError);
  assert.throws(() => world.height([10, 50, 20]), failsWith("argument", /use \[x, z\]/));
  assert.throws(() => world.setData("name", "hello"), failsWith("argument", /must be bytes/));
  assert.throws(() => world.props(around([0, 0], 9), 0), failsWith("argument", /must be a string/));
  world.setData("place", Float32Array.of(1.5).buffer);
  assert.deepEqual(new Float32Array(world.data("place").buffer), Float32Array.of(1.5));
  assert.equal(world.hash(), hash);
  world.dispose();
  assert.throws(() => world.height([0, 0]), failsWith("staleId", /disposed/));
});

test("no damaged file harms a world that is open", async () => {
  const world = await World.open(heightmap());
  world.apply({ crater: { at: [30, 30], radius: 6 } });
  const [hash, random] = [world.hash(), seeded(5)];
  let refused = 0;
  for (const sound of [heightmap(), mushroom(), Buffer.from(await world.toBytes()), fixture("side-1.terrane")]) {
    for (let round = 0; round < 10; round++) {
      const bytes = Buffer.from(round % 3 ? sound : sound.subarray(0, Math.floor(random() * sound.length * (round / 9))));
      for (let flips = 0; flips < 20; flips++) bytes[Math.floor(random() * bytes.length)] ^= 1 << (flips % 8);
      for (const kind of [World, SideTerrain]) {
        await kind.open(bytes).catch((error) => {
          assert.ok(error instanceof TerraneError && error.kind !== "internal", error.message);
          refused++;
        });
      }
    }
  }
  assert.ok(refused > 60);
  assert.equal((await World.open(await world.toBytes())).hash(), hash);
});

test("a side view is cut as the command cuts it, and its saves go both ways", async () => {
  const terrain = await SideTerrain.open(mushroom());
  const [consumer, before] = [{}, terrain.snapshot()];
  const tiles = terrain.changes(consumer).filter(({ type }) => type === "tile");
  const area = ({ positions: p, indices: i }) => {
    const twice = (a, b, c) =>
      Math.abs((p[2 * b] - p[2 * a]) * (p[2 * c + 1] - p[2 * a + 1]) - (p[2 * c] - p[2 * a]) * (p[2 * b + 1] - p[2 * a + 1]));
    return Array.from({ length: i.length / 3 }, (_, at) => twice(...i.subarray(3 * at, 3 * at + 3)) / 2).reduce(
      (sum, own) => sum + own,
      0,
    );
  };
  const pixels = tiles.reduce((sum, { tile }) => sum + area(terrain.mesh(tile)), 0) * terrain.pixelsPerUnit ** 2;
  assert.equal(Math.round(pixels), terrain.materialCounts()[0]);

  const { fragments } = terrain.apply({ carve: { shape: { circle: { centre: [200, 200], radius: 20 } } } });
  assert.ok(terrain.changes(consumer).some(({ type, fragment }) => type === "addFragment" && fragment === fragments[0]));
  assert.ok(terrain.fragment(fragments[0]).convexParts.length > 1);
  assert.throws(() => terrain.fragment(fragments[0] + 0.5), failsWith("argument", /whole number/));
  const replica = await SideTerrain.open(await terrain.toBytes());
  for (const edit of terrain.settle()) replica.apply(edit);
  const theirs = native(
    "carve",
    write("mushroom.png", mushroom()),
    "--circle",
    "200,200,20",
    "--settle",
    "-o",
    scratch("side.terrane"),
  );
  assert.deepEqual([terrain.hash(), replica.hash()], [theirs.hash, theirs.hash]);
  assert.equal((await SideTerrain.open(readFileSync(scratch("side.terrane")))).hash(), theirs.hash);
  assert.equal(native("carve", write("our-side.terrane", await terrain.toBytes())).hash, theirs.hash);
  terrain.restore(before);
  assert.ok(terrain.isSolid(terrain.toWorld([200, 200])));
  assert.equal(
    (await SideTerrain.open("caves", { seed: 4, size: [512, 256] })).hash(),
    native("carve", "caves", "--seed", 4, "--size", "512,256").hash,
  );
});
