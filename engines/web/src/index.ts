export {
  type Action,
  type Agent,
  type AgentOptions,
  type Conditions,
  Crowd,
  type Forager,
  type ForagerOptions,
  Foragers,
  type Goal,
  Mind,
} from "./agents.js";
export type { Binary } from "./arguments.js";
export type * from "./changes.js";
export type { Edit } from "./edits.js";
export { type ErrorKind, TerraneError } from "./errors.js";
export { Model } from "./model.js";
export * from "./navmesh.js";
export { type OnProgress, type PreloadOptions, preload } from "./preload.js";
export * from "./side.js";
export type * from "./side-types.js";
export { type Bytes, isSideView, type Preset, presets, type Source, type SourceOptions } from "./sources.js";
export { listSaves, readSave, removeSave, type SaveInfo } from "./storage.js";
export { Stream, type StreamOptions, type StreamStats } from "./stream.js";
export * from "./types.js";
export * from "./world.js";
