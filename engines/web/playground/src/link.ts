// What the address holds after its `#`, which a browser never sends to a server.

/// <reference lib="es2026.typedarrays" />

export interface Link {
  /** A preset with perhaps a seed, or a recipe's whole text, or the name of a save in this browser. */
  preset?: string;
  seed?: string;
  recipe?: string;
  save?: string;
  /** The numbers of the scene's camera. */
  camera?: number[];
}

/** The library's limit. A link that unpacks to more is refused before all of it is. */
const MAX_RECIPE_BYTES = 4 << 20;

async function pack(text: string): Promise<string> {
  const packed = await new Response(new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  return new Uint8Array(packed).toBase64({ alphabet: "base64url", omitPadding: true });
}

async function unpack(text: string): Promise<string> {
  if (!Uint8Array.fromBase64) throw new Error("This browser is too old to read the link's recipe.");
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, out) {
      length += bytes.length;
      if (length > MAX_RECIPE_BYTES) throw new RangeError();
      out.enqueue(bytes);
    },
  });
  try {
    const packed = Uint8Array.fromBase64(text, { alphabet: "base64url" });
    return await new Response(
      new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
    ).text();
  } catch {
    throw new Error(
      length > MAX_RECIPE_BYTES
        ? "The link's recipe is past the limit of 4 MiB."
        : "The link is damaged or cut off. Ask for it again.",
    );
  }
}

export async function readLink(hash: string): Promise<Link> {
  const { preset, seed, recipe, save, camera } = Object.fromEntries(new URLSearchParams(hash.slice(1)));
  const numbers = camera?.split("_").map(Number);
  const isSound = numbers?.every((own) => Math.abs(own) < 1e10);
  return { preset, seed, save, recipe: recipe && (await unpack(recipe)), camera: isSound ? numbers : undefined };
}

export async function writeLink({ recipe, camera, ...plain }: Link): Promise<string> {
  const fields = {
    ...plain,
    camera: camera?.map((own) => Number(own.toFixed(2))).join("_"),
    recipe: recipe && (await pack(recipe)),
  };
  return `#${new URLSearchParams(Object.entries(fields).filter((own): own is [string, string] => own[1] !== undefined))}`;
}
