// Vite stays at version 6, the last that runs on the Node 18 of Debian 12 and Ubuntu 24.04.
import { svelte } from "@sveltejs/vite-plugin-svelte";
import license from "rollup-plugin-license";
import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

export default defineConfig({
  root: "src/app",
  // Relative to the page's <base>, which the server sets from its public URL.
  base: "./",
  cacheDir: "../../target/vite",
  logLevel: "warn",
  plugins: [
    svelte({ configFile: false }),
    compression({ algorithms: ["gzip"] }),
    // The archive ships this list, because the libraries' licences ask for their text to be passed on.
    license({ thirdParty: { output: "target/THIRD-PARTY-DASHBOARD.txt" } }),
  ],
  build: {
    outDir: "../../target/classes/dev/stackroll/web/app",
    emptyOutDir: true,
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
  },
  server: {
    proxy: {
      "/api/v2/": { target: process.env.STACKROLL_URL ?? "http://127.0.0.1:5200", ws: true },
    },
  },
});
