// Prints the shaders that Godot and three.js share, and those of three.js alone, as a TypeScript module.
import { readdirSync, readFileSync } from "node:fs";

/**
 * What is left of Godot's dialect after this is names, which prelude.glsl defines.
 * @param {string} text
 * @returns {string}
 */
function toGlsl(text) {
  return text
    .replace(/^(?:global )?(uniform \w+ \w+) : .*;$/gm, "$1;")
    .replace(/^varying flat /gm, "flat varying ")
    .replace(/^void vertex\(\) \{$.*?^\}$/gms, "#ifdef VERTEX_STAGE\n$&\n#endif")
    .replace(/^(?:Point shade|void sky)\(.*?^\}$/gms, "#ifndef VERTEX_STAGE\n$&\n#endif");
}

/** @type {Record<string, string>} */
const all = {};
for (const folder of ["../../shaders/", "../src/three/shaders/"]) {
  for (const file of readdirSync(new URL(folder, import.meta.url))) {
    const text = readFileSync(new URL(folder + file, import.meta.url), "utf8").replaceAll("\r", "");
    all[file.replace(/\..*/, "")] = toGlsl(text).replace(/^\s*(\/\/.*\n)?/gm, "");
  }
}
console.log(`export const SHADERS = ${JSON.stringify(all, null, 1)};`);
