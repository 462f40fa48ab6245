export type { Weather } from "./globals.js";
export * from "./terrain.js";
