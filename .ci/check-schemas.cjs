// Checks the presets against the schemas that the command prints, with an independent validator.
// Usage: node check-schemas.cjs TERRANE
const assert = require("node:assert");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { Ajv } = require("ajv");
// @ts-expect-error It ships CommonJS, but types only for a module.
const { parse } = require("smol-toml");

const folder = path.join(__dirname, "../crates/terrane-recipe/presets");
const presets = fs.readdirSync(folder).flatMap((generator) =>
  fs.readdirSync(path.join(folder, generator)).map((name) => path.join(generator, name)));

/** @type {(flags: string[], mistakes: string[]) => void} */
const check = (flags, mistakes) => {
  const schema = JSON.parse(execFileSync(process.argv[2], ["schema", ...flags], { encoding: "utf8" }));
  const isValid = new Ajv({ validateFormats: false }).compile(schema);
  for (const preset of schema.properties.preset.enum) {
    const file = presets.find((name) => path.basename(name) === `${preset}.toml`);
    const text = fs.readFileSync(path.join(folder, String(file)), "utf8");
    assert(isValid(parse(text)), `${preset}: ${JSON.stringify(isValid.errors)}`);
  }
  mistakes.forEach((text) => assert(!isValid(parse(text)), text));
  console.log(`${schema.title}: ${schema.properties.preset.enum.length} presets are valid`);
};

check([], ["sead = 1", "seed = 'one'", "[[biome]]\ncolour = 'red'", "[[noise]]\nkind = 'value'"]);
check(["--side"], ["preset = 'highlands'", "[[vein]]\npattern = 'dots'", "size = [1]"]);
