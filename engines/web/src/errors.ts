/** What went wrong, for programs to act on. `internal` is a fault in Terrane, after which that world must be opened again. */
export type ErrorKind = "recipe" | "argument" | "limit" | "staleId" | "format" | "io" | "conflict" | "stage" | "internal";

/** A failure, with a message that names its cause and the fix. */
export class TerraneError extends Error {
  override readonly name = "TerraneError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** An error as it crosses from a worker. */
export interface Failure {
  kind: ErrorKind;
  message: string;
}

export function toFailure(error: unknown): Failure {
  if (error instanceof TerraneError) return { kind: error.kind, message: error.message };
  // Panics are thrown with their messages, which leaves a lack of memory or of stack as the cause of a trap.
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    return { kind: "limit", message: `it needs more memory than WebAssembly can have here (${error.message})` };
  }
  return { kind: "internal", message: String(error) };
}

export function fromFailure({ kind, message }: Failure): TerraneError {
  return new TerraneError(kind, message);
}

/** `value`, unless its owner has been disposed of. */
export function alive<T>(value: T | undefined, noun: string): T {
  if (value === undefined) throw new TerraneError("staleId", `this ${noun} has been disposed of`);
  return value;
}
