import { defineConfig } from "vite";

export default defineConfig({
  // So that it can be served from any folder.
  base: "./",
  build: { chunkSizeWarningLimit: 3000 },
  server: { fs: { allow: [".."] } },
});
