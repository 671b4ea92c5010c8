// Bundles the Worker and the command line into dist/, or into the folder given as an argument.
import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { buildPage } from "./build-page.js";

const outdir = process.argv[2] ?? "dist";
const common = /** @type {const} */ ({ bundle: true, format: "esm", outdir, logLevel: "warning" });

rmSync(`${outdir}/chunks`, { recursive: true, force: true });

await Promise.all([
  build({
    ...common,
    entryPoints: { worker: "worker/index.ts" },
    target: "es2023",
    external: ["cloudflare:workers"],
    define: { PAGE_FILES: JSON.stringify(await buildPage()) },
  }),
  build({
    ...common,
    entryPoints: { slashwire: "agent/main.ts" },
    platform: "node",
    target: "node20",
    // It reads `__filename`, which an ES module lacks.
    external: ["write-file-atomic"],
    // Each command loads only its own chunks, which keeps start-up short.
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    // The CommonJS packages in the bundle need a `require` for Node's own modules.
    banner: {
      js: 'import { createRequire as __require_from } from "node:module"; const require = __require_from(import.meta.url);',
    },
  }),
]);

chmodSync(`${outdir}/slashwire.js`, 0o755);
