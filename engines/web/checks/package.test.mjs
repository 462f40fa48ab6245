// Installs the packed package in a fresh project, and runs the manual's examples there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { launch } from "../scripts/browser.mjs";
import { isBlue, isGreen, native, root, scratch, share } from "./common.mjs";

const [web, project] = [join(root, "engines/web"), scratch("project")];
const run = (command, ...flags) => execFileSync(command, flags, { cwd: project, encoding: "utf8", timeout: 300_000 });
const examples = (page) => [...readFileSync(join(root, page), "utf8").matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
const [first, ...others] = examples("docs/engines/web.md");

test("it installs from its archive, and the examples have no type errors", () => {
  const versions = JSON.parse(readFileSync(join(web, "package-lock.json"))).packages;
  const pinned = (name) => `${name}@${versions[`node_modules/${name}`].version}`;
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module", "private": true }');
  writeFileSync(
    join(project, "index.html"),
    '<!doctype html><link rel="icon" href="data:,"><body style="margin:0"><script type="module" src="main.ts"></script>',
  );
  writeFileSync(join(project, "main.ts"), first);
  for (const [at, code] of others.entries()) writeFileSync(join(project, `example-${at}.ts`), code);
  const archive = run("npm", "pack", "--silent", "--ignore-scripts", web).trim();
  const tools = ["three", "@types/three", "@types/node", "vite", "typescript", "@dimforge/rapier3d-compat"];
  run("npm", "install", "--silent", `./${archive}`, ...tools.map(pinned));
  const compilerOptions = { strict: true, target: "esnext", module: "nodenext", types: ["node"], outDir: "out", rootDir: "." };
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*.ts"] }));
  run("npx", "tsc");
  // A server has no DOM. The first of the other examples is one's.
  writeFileSync(
    join(project, "server.json"),
    JSON.stringify({ compilerOptions: { ...compilerOptions, lib: ["es2022"] }, files: ["example-0.ts"] }),
  );
  run("npx", "tsc", "--noEmit", "-p", "server.json");
  assert.ok(first.split("\n").filter(Boolean).length <= 10);
  assert.deepEqual(examples("engines/web/README.md"), [first]);
});

test("the examples that need no page run under Node, and end", () => {
  assert.ok(others.length >= 4);
  const printed = others.map((_, at) => run("node", `out/example-${at}.js`));
  assert.ok(printed.join().includes(native("info", join(project, "world.terrane")).hash));
});

async function addressOf(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const [address] = /http:\S+\//.exec(line) ?? [];
    if (address) return address;
  }
  assert.fail("Vite ended with no address");
}

for (const command of ["dev", "preview"]) {
  test(`the first example draws a world under \`vite ${command}\``, async () => {
    if (command === "preview") run("npx", "vite", "build", "--logLevel", "error");
    const server = spawn("node", ["node_modules/vite/bin/vite.js", command, "--host", "127.0.0.1"], {
      cwd: project,
      env: { ...process.env, NO_COLOR: "1" },
    });
    const browser = await launch();
    try {
      const address = await addressOf(server);
      const [page, faults] = [await browser.newPage({ viewport: { width: 320, height: 200 } }), []];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
      await page.goto(address);
      const deadline = Date.now() + 240_000;
      for (let picture; !picture || share(picture, isGreen) < 0.2 || share(picture, isBlue) < 0.1; ) {
        assert.deepEqual(faults, []);
        assert.ok(Date.now() < deadline);
        await page.waitForTimeout(2000);
        picture = await page.screenshot({ path: scratch(`fresh-${command}.png`), timeout: 120_000 });
      }
      assert.ok(page.workers().length >= 2);
    } finally {
      await browser.close();
      server.kill();
    }
  });
}
