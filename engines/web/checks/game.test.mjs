// Streams, Rapier, paths and agents under Node.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import RAPIER from "@dimforge/rapier3d-compat";
import { around, Crowd, Foragers, Mind, Navmesh, Stream, World } from "terrane";
import { RapierGround } from "terrane/rapier";
import { native, seeded } from "./common.mjs";

await RAPIER.init();

const FLAT = '[[noise]]\namplitude = 0\n[[prop]]\nname = "tree"\nmodel = "tree"';

/** Applies changes as an engine would. */
class Host {
  chunks = new Map();
  volumes = new Map();

  apply(change) {
    if (change.type === "addChunk") this.chunks.set(change.chunk, { mesh: change.mesh, isShown: false });
    if (change.type === "showChunk") this.chunks.get(change.chunk).isShown = true;
    if (change.type === "hideChunk") this.chunks.get(change.chunk).isShown = false;
    if (change.type === "removeChunk") assert.ok(this.chunks.delete(change.chunk));
    if ("water" in change) this.chunks.get(change.chunk).water = change.water;
    if ("indices" in change) assert.ok(change.indices instanceof Uint16Array);
    if (change.type === "addVolume") this.volumes.set(change.volume, change.mesh);
    if (change.type === "removeVolume") assert.ok(this.volumes.delete(change.volume));
  }

  get shown() {
    return [...this.chunks.values()].filter(({ isShown }) => isShown);
  }

  over([x, z]) {
    return this.shown.filter(({ mesh: { area } }) => x >= area.min[0] && x < area.max[0] && z >= area.min[1] && z < area.max[1]);
  }
}

for (const worker of [true, false]) {
  test(`a stream ${worker ? "in a worker" : "on this thread"} stays whole under constant change, and ends up as the world is`, async () => {
    const world = await World.open("highlands");
    const [stream, host, random] = [new Stream(world, { worker, viewRange: 900, volumes: true }), new Host(), seeded(3)];
    const camera = stream.addCamera([0, world.height([0, 0]) + 5, 0]);
    for await (const change of stream.load()) host.apply(change);
    assert.equal(stream.hasWorker, worker);
    let x = 0;
    for (let frame = 0; frame < 240; frame++) {
      x += 1;
      const at = [x + 60 * random() - 30, 60 * random() - 30];
      stream.moveObserver(camera, [x, world.height([x, 0]) + 5, 0]);
      if (frame % 4 === 0) world.apply({ crater: { at, radius: 2 + 6 * random() } });
      if (frame % 30 === 1) world.apply({ pour: { at, volume: 30 } });
      if (frame % 50 === 2) world.apply({ dig: { from: [at[0], world.height(at) - 6, at[1]], radius: 2 } });
      if (frame % 23 === 0) world.undo();
      world.apply({ flow: { seconds: 1 / 60 } });
      for (const change of stream.update(2)) host.apply(change);
      for (let probe = 0; probe < 30; probe++)
        assert.equal(host.over([120 + 700 * (random() - 0.5), 700 * (random() - 0.5)]).length, 1);
      await setTimeout(4);
    }
    // More edits than the journal holds.
    for (let at = 0; at < 4200; at++) world.apply({ raise: { at: [x + (at % 40), 20], radius: 2, height: 0.01 } });
    world.apply({ pour: { at: [x, 0], volume: 30 } });
    assert.ok(!stream.isComplete);
    for await (const change of stream.load()) host.apply(change);
    const finest = host.shown.filter(({ mesh }) => mesh.level === 0);
    assert.ok(finest.length > 8 && host.volumes.size > 0 && host.over([x, 0])[0].water.depths.some((depth) => depth > 0.1));
    for (const {
      mesh: { origin, positions },
    } of finest) {
      for (let at = 0; at < positions.length; at += 21) {
        assert.equal(positions[at + 1], Math.fround(world.height([origin[0] + positions[at], origin[2] + positions[at + 2]])));
      }
    }
    assert.throws(() => stream.moveObserver(camera, [0, Number.NaN, 0]), /three numbers/);
    assert.throws(() => new Stream(world, { worker, viewRange: -1 }), /view/);
    stream.dispose();
  });
}

test("a load takes in what changes while it yields", async () => {
  const world = await World.open("highlands");
  const stream = new Stream(world);
  const areas = [];
  stream.addBody([32, 0, 32]);
  for await (const { type, area } of stream.load()) {
    await setTimeout(100);
    if (type === "addCollider" && areas.push(area) === 1) stream.addBody([5024, 0, 32]);
  }
  assert.ok(areas.some(({ min }) => min[0] > 4900));
  assert.throws(() => stream.addBody([0, null, 0]), { kind: "argument" });
  stream.dispose();
});

test("a stream says which prop each instance is, and what a volume is made of", async () => {
  const world = await World.open("highlands");
  const [stream, y] = [new Stream(world, { worker: false, viewRange: 300, volumes: true }), world.height([0, 0])];
  world.apply({ fill: { from: [0, y + 8, 0], radius: 3, material: "snow" } });
  const camera = stream.addCamera([0, y + 5, 0]);
  const changes = [...stream.update(Number.POSITIVE_INFINITY)];
  const { ids, kind, origin, positions } = changes.find(({ type }) => type === "addProps").props;
  const last = world.prop(ids.at(-1));
  assert.deepEqual([last.kind, 3 * ids.length], [kind, positions.length]);
  assert.ok(Math.abs(last.position[0] - origin[0] - positions.at(-3)) < 1e-3);
  const meshes = changes.filter(({ type }) => type === "addVolume").map(({ mesh }) => mesh);
  assert.ok(meshes.every((mesh) => 3 * mesh.materials.length === mesh.positions.length));
  assert.ok(meshes.some((mesh) => mesh.materials.some((at) => world.undergroundMaterials[at].name === "snow")));
  stream.removeObserver(camera);
  assert.throws(() => stream.moveObserver(camera, [0, y, 0]), { kind: "staleId" });
  stream.dispose();
});

function drop(physics, ground, [x, y, z], radius = 0.3) {
  const body = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, z).lockRotations());
  physics.createCollider(RAPIER.ColliderDesc.ball(radius).setFriction(5), body);
  ground.follow(body);
  return body;
}

function run(physics, ground, steps) {
  for (let step = 0; step < steps; step++) {
    ground.update(Number.POSITIVE_INFINITY);
    physics.step();
  }
}

test("Rapier's rays meet the world's ground, holes, tunnels and props", async () => {
  const [world, physics, random] = [await World.open("highlands"), new RAPIER.World({ x: 0, y: -9.8, z: 0 }), seeded(9)];
  const origin = [1e6, 0, -2e6];
  const y = world.height([origin[0], origin[2]]);
  world.apply({ cut_hole: { at: [origin[0] + 8, origin[2] + 8], radius: 4 } });
  world.apply({ dig: { from: [origin[0] - 8, y, origin[2] - 8], to: [origin[0] - 18, y - 6, origin[2] - 8], radius: 3 } });
  const tree = world.apply({ add_prop: { kind: "tree", at: [origin[0] + 10, origin[2] - 10] } }).propAdded;
  const ground = new RapierGround(RAPIER, physics, world, { origin });
  ground.follow(physics.createRigidBody(RAPIER.RigidBodyDesc.kinematicPositionBased().setTranslation(0, y, 0)));
  await ground.load();
  physics.step();
  const cast = (x, z) => physics.castRay(new RAPIER.Ray({ x, y: y + 80, z }, { x: 0, y: -1, z: 0 }), 200, true);
  let misses = 0;
  for (let ray = 0; ray < 1500; ray++) {
    const [x, z] = [40 * random() - 20, 40 * random() - 20];
    const [theirs, ours] = [cast(x, z), world.raycast([origin[0] + x, y + 80, origin[2] + z], [0, -1, 0], 200)];
    if (ours) assert.ok(Math.abs(theirs.timeOfImpact - ours.distance) < 0.01, `at ${x}, ${z}`);
    else misses += Number(assert.equal(theirs, null) ?? 1);
  }
  assert.ok(misses > 20);
  assert.equal(ground.shapeOf(cast(10, -10).collider).prop, tree);
  ground.dispose();
  assert.equal(physics.colliders.len(), 0);
});

for (const worker of [false, true]) {
  test(`balls rest on round coordinates, and follow edits${worker ? ", with a worker" : ""}`, async () => {
    const [world, physics] = [await World.fromRecipe(FLAT), new RAPIER.World({ x: 0, y: -9.8, z: 0 })];
    const ground = new RapierGround(RAPIER, physics, world, { worker });
    const places = [-64, -33, -1, 0, 2, 17.5, 32, 63, 65].flatMap((x) => [-7, 0, 32, 64].map((z) => [x, z]));
    const balls = places.map(([x, z]) => drop(physics, ground, [x, 1, z]));
    await ground.load();
    run(physics, ground, 240);
    for (const ball of balls) assert.ok(Math.abs(ball.translation().y - 0.3) < 0.02, JSON.stringify(ball.translation()));
    world.apply({ flatten: { at: [32, 32], radius: 9, height: 4 } });
    world.apply({ flatten: { at: [-33, 32], radius: 9, height: -3 } });
    await ground.load();
    run(physics, ground, 180);
    const height = (x, z) => balls[places.findIndex((own) => own[0] === x && own[1] === z)].translation().y;
    assert.ok(
      Math.abs(height(32, 32) - 4.3) < 0.05 && Math.abs(height(-33, 32) + 2.7) < 0.05,
      `${height(32, 32)} ${height(-33, 32)}`,
    );
    ground.dispose();
  });
}

test("paths are the native ones, and follow edits and costs", async () => {
  const world = await World.open("highlands");
  const navmesh = new Navmesh(world);
  const path = navmesh.findPath([0, 0], [150, 90], { snap: 20, walker: { radius: 0.6 } });
  const [theirs] = native("path", "highlands", "--from", "0,0", "--to", "150,90", "--snap", 20, "--radius", 0.6).paths;
  assert.deepEqual([path.status, path.length], ["found", theirs.length]);

  const flat = await World.fromRecipe(FLAT);
  const level = new Navmesh(flat);
  const id = level.requestPath([0, 0], [60, 0]);
  assert.deepEqual([level.update(Number.POSITIVE_INFINITY), level.path(id).length], [[id], 60]);
  flat.apply({ cut_hole: { at: [30, 0], radius: 10 } });
  assert.deepEqual(level.update(Number.POSITIVE_INFINITY), [id]);
  assert.ok(level.path(id).length > 63);
  flat.apply({
    add_zone: {
      name: "fire",
      points: [
        [20, 40],
        [40, 40],
        [40, 60],
        [20, 60],
      ],
    },
  });
  const lengths = [undefined, { zones: { fire: null } }].map(
    (costs) => level.findPath([0, 50], [60, 50], { walker: { costs } }).length,
  );
  assert.ok(lengths[0] === 60 && lengths[1] > 64);
  const wall = level.addObstacle({ rectangle: { centre: [30, 100], size: [2, 20] } });
  assert.equal(level.walkStraight([0, 100], [60, 100]).reached, false);
  level.removeObstacle(wall);
  assert.equal(level.walkStraight([0, 100], [60, 100]).reached, true);
  assert.ok(level.polygons(around([30, 0], 5)).length > 4);
});

test("agents arrive, and go on the same after a save", async () => {
  const world = await World.open("highlands");
  const navmesh = new Navmesh(world);
  const [crowd, herd, goal] = [new Crowd(navmesh), new Foragers(navmesh, { hungersIn: 10 }), navmesh.randomPoint([0, 0], 40, 1)];
  const guide = crowd.add([0, 0], { speed: 4 });
  crowd.goTo(guide, goal);
  herd.scatter([0, 0], 30, 10);
  const step = (all, count) => {
    for (let at = 0; at < count; at++) for (const own of all) own.update(0.1, Number.POSITIVE_INFINITY);
  };
  step([crowd, herd], 20);
  const copy = new Navmesh(await World.open(await world.toBytes()));
  const twins = [new Crowd(copy, crowd.toBytes()), new Foragers(copy, { hungersIn: 10 }, herd.toBytes())];
  step([crowd, herd, ...twins], 300);
  assert.equal(crowd.agent(guide).state, "arrived");
  assert.ok(Math.hypot(crowd.agent(guide).position[0] - goal[0], crowd.agent(guide).position[2] - goal[2]) < 1);
  assert.deepEqual([twins[0].agents(), twins[1].stateHash()], [crowd.agents(), herd.stateHash()]);
  assert.ok(herd.foragers().some(({ meals }) => meals > 0));
  assert.throws(() => crowd.agent(99), { kind: "staleId" });
  for (const id of [guide + 0.9, -1, Number.NaN, undefined]) {
    const calls = [() => crowd.remove(id), () => herd.remove(id), () => navmesh.dropPath(id), () => navmesh.removeObstacle(id)];
    for (const call of calls) assert.throws(call, { kind: "argument" });
  }
  assert.equal(crowd.agents().length, 1);

  const actions = [
    { name: "fetch axe", cost: 2, sets: { axe: true } },
    { name: "chop", cost: 1, needs: { axe: true }, adds: { wood: 2 } },
  ];
  const mind = new Mind(world, actions, [{ name: "stock up", priority: 0, wants: { wood: { min: 4 } } }]);
  assert.deepEqual([mind.think(0), mind.plan], ["fetch axe", ["fetch axe", "chop", "chop"]]);
});
