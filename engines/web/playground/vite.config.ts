import { defineConfig } from "vite";

export default defineConfig({
  // So that it can be served from any folder.
  base: "./",
  // In kB. Side view's script holds Rapier, and loads only when it is wanted.
  build: { chunkSizeWarningLimit: 4000 },
  server: { fs: { allow: [".."] } },
});
