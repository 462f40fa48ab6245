// A small map of heights and props, which the library reads as a painted picture.

export const MAP_FILE = "painted-map.tga";
export const SIDE = 128;
/** In metres: between two pixels, and the heights of the lowest and the highest alpha. */
const PIXEL = 3;
const HEIGHTS = [-9, 93] as const;
const HEADER = 18;

export const MAP_RECIPE = `# An island from the map that you paint. Alpha is height; red is rocks, green grass and blue trees.
generator = 1
spacing = 1

[heightmap]
file = "${MAP_FILE}"
as = "picture"
pixel_size = ${PIXEL}
height_range = [${HEIGHTS.join(", ")}]
height_scale = 1
smooth = true
detail = 0.3
endless = true
blend = 20

[heightmap.picture]
painted = true

[[biome]]
name = "sea floor"
height = ${HEIGHTS[0]}
noise = [{ amplitude = 2, wavelength = 90 }]

[erosion]
size = 40
strength = 0.5

[water]
sea_level = 0

[[material]]
name = "grass"
colour = "#7c9a4a"
patch_colour = "#66853f"
patch_size = 50

[[material]]
name = "rock"
colour = "#7b7670"
slopes = [42, 90]

[[material]]
name = "sand"
colour = "#dccda4"
heights = [-100, 1.4]
fade = 0.6

[[material]]
name = "snow"
colour = "#f2f4f8"
heights = [74, 900]
slopes = [0, 48]
`;

export const BRUSHES = ["Raise", "Lower", "Rocks", "Grass", "Trees", "Clear"] as const;
export type Brush = (typeof BRUSHES)[number];

/** The byte of a pixel that each prop sets, in TGA's order, and the share of pixels under a brush that get one. */
const PROPS = { Trees: [0, 0.13], Grass: [1, 0.6], Rocks: [2, 0.05] } as const;

/** From 0 to 1, and the same for a pixel each time, so that going over a place again adds nothing. */
function chance(at: number): number {
  const mixed = Math.imul(at ^ (at >>> 5), 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

export class PaintedMap {
  /** Blue, green, red and alpha. */
  #pixels = new Uint8ClampedArray(4 * SIDE * SIDE);

  /** From the bytes of `toFile`, or else an island to start with. */
  constructor(file?: Uint8Array) {
    if (file?.length === HEADER + this.#pixels.length) {
      this.#pixels.set(file.subarray(HEADER));
      return;
    }
    const hills = [
      [62, 66, 52, 46],
      [44, 48, 26, 62],
      [52, 40, 14, 50],
      [88, 78, 22, 26],
      [84, 44, 18, 14],
      [46, 92, 20, 14],
    ] as const;
    for (const [x, y, radius, by] of hills) this.#each(x, y, radius, (at, weight) => this.#lift(at, by * weight));
    for (const [x, y, radius] of [
      [80, 70, 13],
      [58, 62, 9],
      [48, 86, 9],
    ] as const)
      this.paint("Trees", x, y, radius);
    this.paint("Grass", 68, 86, 11);
    this.paint("Rocks", 72, 46, 9);
  }

  #each(x: number, y: number, radius: number, change: (at: number, weight: number) => void): void {
    // The rim stays under the sea.
    for (let row = Math.max(Math.ceil(y - radius), 0); row < Math.min(y + radius, SIDE); row++) {
      for (let column = Math.max(Math.ceil(x - radius), 0); column < Math.min(x + radius, SIDE); column++) {
        const inside = 1 - (Math.hypot(column - x, row - y) / radius) ** 2;
        const rim = Math.min(column, row, SIDE - 1 - column, SIDE - 1 - row, 8) / 8;
        if (inside > 0) change(4 * (row * SIDE + column), inside * inside * rim);
      }
    }
  }

  #lift(at: number, by: number): void {
    this.#pixels[at + 3] = Math.min((this.#pixels[at + 3] ?? 0) + by, 254);
  }

  /** One dab, in pixels. */
  paint(brush: Brush, x: number, y: number, radius: number): void {
    this.#each(x, y, radius, (at, weight) => {
      if (brush === "Raise" || brush === "Lower") this.#lift(at, (brush === "Raise" ? 0.3 : -0.3) * (radius + 2) * weight);
      const [channel, share] = brush in PROPS ? PROPS[brush as keyof typeof PROPS] : [];
      const isDrowned = this.#height(at) < 1;
      if (brush === "Clear" || isDrowned) this.#pixels.fill(0, at, at + 3);
      else if (channel !== undefined && chance(at + channel) < share) this.#pixels.fill(0, at, at + 3)[at + channel] = 255;
    });
  }

  #height(at: number): number {
    return HEIGHTS[0] + ((this.#pixels[at + 3] ?? 0) / 255) * (HEIGHTS[1] - HEIGHTS[0]);
  }

  /** A TGA file, which unlike a canvas keeps the colours of faint pixels. */
  toFile(): Uint8Array {
    const file = new Uint8Array(HEADER + this.#pixels.length);
    file.set([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, SIDE, 0, SIDE, 0, 32, 0x28]);
    file.set(this.#pixels, HEADER);
    return file;
  }

  /** As shaded relief. */
  toPicture(): ImageData {
    const picture = new ImageData(SIDE, SIDE);
    for (let at = 0; at < this.#pixels.length; at += 4) {
      const height = this.#height(at);
      const [tree, grass, rock] = this.#pixels.subarray(at, at + 3);
      const land = height < 1.4 ? [220, 205, 164] : height > 74 ? [240, 242, 246] : [118 + height, 152 + height / 3, 78 + height];
      const colour = tree
        ? [32, 84, 44]
        : grass
          ? [176, 208, 84]
          : rock
            ? [92, 88, 86]
            : height < 0
              ? [84 + 6 * height, 164 + 8 * height, 190 + 6 * height]
              : land;
      const shade = height < 0 ? 1 : 1 + (height - this.#height(Math.max(at - 4 - 4 * SIDE, 0))) / 14;
      picture.data.set([...colour.map((own) => own * shade), 255], at);
    }
    return picture;
  }
}
