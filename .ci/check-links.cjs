// Checks that each relative link in the README and the manual leads to a file, and each anchor to a heading.
// Usage: node check-links.cjs
const fs = require("node:fs");
const path = require("node:path");

process.chdir(path.join(__dirname, ".."));

/** @type {(folder: string) => string[]} */
const pagesIn = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? pagesIn(file) : file.endsWith(".md") ? [file] : [];
  });

/** A page without its code blocks. @type {(page: string) => string} */
const prose = (page) => fs.readFileSync(page, "utf8").replace(/^ *```[^]*?^ *```/gm, "");

/** A page's headings, named as GitHub names them. @type {(page: string) => Set<string>} */
const anchors = (page) => {
  const names = new Set();
  for (const [, heading] of prose(page).matchAll(/^#+ (.*)/gm)) {
    const name = heading.toLowerCase().replace(/[^\p{L}\p{Nd} _-]/gu, "").replaceAll(" ", "-");
    let unique = name;
    for (let repeat = 1; names.has(unique); repeat++) unique = `${name}-${repeat}`;
    names.add(unique);
  }
  return names;
};

/** @type {(page: string, link: string) => boolean} */
const resolves = (page, link) => {
  const [file, anchor] = link.split("#");
  const target = file ? path.join(path.dirname(page), file) : page;
  return fs.existsSync(target) && (anchor === undefined || anchors(target).has(anchor));
};

let count = 0;
for (const page of ["README.md", ...pagesIn("docs")]) {
  for (const [, link] of prose(page).replace(/`[^`]*`/g, "").matchAll(/\]\((?![a-z]+:)([^)\s]+)/g)) {
    count++;
    if (resolves(page, link)) continue;
    console.error(`${page}: the link to ${link} is broken`);
    process.exitCode = 1;
  }
}
console.log(`${count} links checked`);
