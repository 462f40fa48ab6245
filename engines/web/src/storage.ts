// Saves in the browser's IndexedDB. Each is the bytes of a `.terrane` file, replaced in one transaction.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { TerraneError } from "./errors.js";

export interface SaveInfo {
  name: string;
  savedAt: Date;
  /** In bytes. */
  size: number;
}

interface Schema extends DBSchema {
  /** `stamp` is new with each write. */
  headers: { key: string; value: SaveInfo & { stamp: number } };
  bodies: { key: string; value: Uint8Array };
}

const STORES = ["headers", "bodies"] as const;

let opened: Promise<IDBPDatabase<Schema>> | undefined;

async function withDatabase<T>(use: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  if (!globalThis.indexedDB) {
    throw new TerraneError("io", "there is no IndexedDB here; keep what `toBytes` gives in a file");
  }
  try {
    opened ??= openDB<Schema>("terrane", 1, {
      upgrade(database) {
        for (const store of STORES) database.createObjectStore(store);
      },
    });
    return await use(await opened);
  } catch (cause) {
    if (cause instanceof TerraneError) throw cause;
    opened = undefined;
    throw new TerraneError("io", `the browser's storage refused (${cause}); the last save is intact`, { cause });
  }
}

/** The saves of this site, by name. */
export async function listSaves(): Promise<SaveInfo[]> {
  const all = await withDatabase((database) => database.getAll("headers"));
  return all.map(({ name, savedAt, size }) => ({ name, savedAt, size }));
}

export function removeSave(name: string): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(STORES, "readwrite");
    await Promise.all([...STORES.map((store) => transaction.objectStore(store).delete(name)), transaction.done]);
  });
}

/** The bytes of a save, as a `.terrane` file has them. */
export async function readSave(name: string): Promise<Uint8Array> {
  return new Slot().read(name);
}

/** What ties a world or a side view to its save. */
export class Slot {
  name: string | null = null;
  #stamp = 0;
  /** Saves are written in the order in which they were asked for. */
  #last: Promise<unknown> = Promise.resolve();

  read(name: string): Promise<Uint8Array> {
    return withDatabase(async (database) => {
      const transaction = database.transaction(STORES);
      const [header, bytes] = await Promise.all([
        transaction.objectStore("headers").get(name),
        transaction.objectStore("bodies").get(name),
      ]);
      if (!header || !bytes) throw new TerraneError("io", `this browser has no save called \`${name}\``);
      this.name = name;
      this.#stamp = header.stamp;
      return bytes;
    });
  }

  /** With no name, it writes its own save, unless another tab has written that since. */
  write(making: Promise<Uint8Array>, name?: string): Promise<void> {
    const done = Promise.all([making, this.#last]).then(([bytes]) =>
      withDatabase((database) => this.#put(database, bytes, name)),
    );
    this.#last = Promise.allSettled([this.#last, done]).then(() => {});
    return done;
  }

  async #put(database: IDBPDatabase<Schema>, bytes: Uint8Array, given?: string): Promise<void> {
    const name = given ?? this.name;
    if (name === null) throw new TerraneError("argument", "it has no save yet; call `saveAs` first");
    const transaction = database.transaction(STORES, "readwrite", { durability: "strict" });
    const headers = transaction.objectStore("headers");
    if (given === undefined && ((await headers.get(name))?.stamp ?? this.#stamp) !== this.#stamp) {
      const advice = "save under another name, or load it again";
      throw new TerraneError("conflict", `\`${name}\` has been saved from elsewhere since it was loaded; ${advice}`);
    }
    const stamp = Math.random();
    const writes = [
      transaction.objectStore("bodies").put(bytes, name),
      headers.put({ name, savedAt: new Date(), size: bytes.length, stamp }, name),
    ];
    // It then needs nothing more from a page that is closing.
    transaction.commit();
    await Promise.all([...writes, transaction.done]);
    this.name = name;
    this.#stamp = stamp;
  }
}
