// Reads exported heightmaps with GDAL, and compares them with the world's own heights.
// Usage: node check-rasters.cjs TERRANE FOLDER
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const [terrane, folder] = process.argv.slice(2);

/** @type {(program: string, words: string[], input?: string) => string} */
const run = (program, words, input) => execFileSync(program, words, { input, encoding: "utf8" });

/** @type {Record<string, (value: number, settings: any) => number>} */
const rules = {
  unity: (value, settings) => settings.position_y + (value / 65536) * settings.terrain_height,
  unreal: (value, settings) => (settings.location_z + ((value - 32768) / 128) * settings.scale_z) / 100,
  png: (value, { height_range: [low, high] }) => low + (value / 65535) * (high - low),
};

for (const [target, metres] of Object.entries(rules)) {
  const out = path.join(folder, target);
  const flags = ["--to", target, "-o", out, "--area", "-130,40,270,230", "--no-props", "--no-textures", "--json"];
  const { spacing, settings, tiles } = JSON.parse(run(terrane, ["export", "alpine", ...flags]));
  const { file, origin, samples } = tiles[0];
  const pixels = [[0, 0], [399, 7], [13, 189], [250, 101]];
  if (target === "unity") {
    const header = `NCOLS ${samples[0]}\nNROWS ${samples[1]}\nNBITS 16\nBYTEORDER I\n`;
    fs.writeFileSync(path.join(out, file.replace(".raw", ".hdr")), header);
  }
  const rows = pixels.map(([x, z]) => `${x} ${target === "unity" ? samples[1] - 1 - z : z}\n`);
  const values = run("gdallocationinfo", ["-valonly", path.join(out, file)], rows.join("")).split("\n");
  const places = pixels.flatMap(([x, z]) => ["--at", `${origin[0] + x * spacing},${origin[1] + z * spacing}`]);
  const { points } = JSON.parse(run(terrane, ["sample", "alpine", "--json", ...places]));
  pixels.forEach((pixel, at) => {
    const height = metres(Number(values[at]), settings);
    if (!(Math.abs(height - points[at].height) < 0.01)) {
      throw new Error(`${target} at ${pixel}: GDAL reads ${height} m, not ${points[at].height}`);
    }
  });
  console.log(`${target}: GDAL reads the world's heights`);
}

// Unreal lays its tiles side by side, with no shared edge.
const out = path.join(folder, "unreal-tiles");
const flags = ["--area", "-130,40,570,230", "--tile-size", "505", "--no-props", "--no-textures", "--json"];
const { spacing, settings, tiles, area } = JSON.parse(run(terrane, ["export", "alpine", "--to", "unreal", "-o", out, ...flags]));
for (const { file, index, samples } of tiles) {
  const value = Number(run("gdallocationinfo", ["-valonly", path.join(out, file), "5", "9"]));
  const place = [5, 9].map((pixel, axis) => area[axis] + (index[axis] * samples[axis] + pixel) * spacing);
  const { height } = JSON.parse(run(terrane, ["sample", "alpine", "--json", "--at", place.join()])).points[0];
  if (!(Math.abs(rules.unreal(value, settings) - height) < 0.01)) {
    throw new Error(`${file}: GDAL reads ${rules.unreal(value, settings)} m, not ${height}`);
  }
}
console.log(`unreal: GDAL reads the world's heights in ${tiles.length} tiles`);
