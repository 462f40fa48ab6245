// Runs Khronos's validator on each file named, and fails on any error or warning.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");

/** @typedef {{ numErrors: number, numWarnings: number, messages: object[] }} Issues */
/** @type {{ validateBytes(bytes: Uint8Array, options: object): Promise<{ issues: Issues }> }} */
const validator = createRequire(__filename)("gltf-validator");

/** @param {string} file */
async function validate(file) {
  const bytes = new Uint8Array(readFileSync(file));
  const { issues } = await validator.validateBytes(bytes, { ignoredIssues: ["UNUSED_OBJECT"] });
  console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  if (issues.numErrors + issues.numWarnings > 0) {
    console.log(issues.messages.slice(0, 10));
    process.exitCode = 1;
  }
}

process.argv.slice(2).forEach(validate);
