// Runs the `main` of a WebAssembly program, and exits with its status.
const { readFileSync } = require("node:fs");

const program = new WebAssembly.Module(readFileSync(process.argv[2]));

// It may import wasm-bindgen's glue for the clock, which the golden scenes never read.
/** @type {Record<string, Record<string, () => never>>} */
const imports = {};
for (const { module, name } of WebAssembly.Module.imports(program)) {
  (imports[module] ??= {})[name] = () => {
    throw new Error(`the program called ${module}.${name}`);
  };
}

const { main } = new WebAssembly.Instance(program, imports).exports;
const status = /** @type {(count: number, values: number) => number} */ (main)(0, 0);
console.log(status === 0 ? "all hashes hold" : "some hashes differ");
process.exit(status);
