// Bundles the Worker and the command line into dist/, or into the folder given as an argument.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";
import { buildPage } from "./build-page.js";
import { bundledLicences, noteBundledPackages } from "./licences.js";
import { findOrigin } from "./origin.js";

const outdir = process.argv[2] ?? "dist";
const plugins = [noteBundledPackages];
const common = /** @type {const} */ ({ bundle: true, format: "esm", outdir, logLevel: "warning", plugins });

async function buildWorker() {
  await build({
    ...common,
    entryPoints: { worker: "worker/index.ts" },
    target: "es2023",
    external: ["cloudflare:workers"],
    define: { PAGE_FILES: JSON.stringify(await buildPage()), OPENAPI_DOCUMENT: JSON.stringify(await buildOpenApi()) },
  });
}

/** Node 20 cannot import TypeScript, so the module is bundled first. */
async function buildOpenApi() {
  const { outputFiles } = await build({ ...common, entryPoints: ["worker/openapi.ts"], write: false });
  const { openApiDocument } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0]?.text ?? "")}`);
  return JSON.stringify(openApiDocument());
}

/** For a quick start, each command loads only its own chunks, as CommonJS. esbuild splits only ES modules, hence two steps. */
async function buildProgram() {
  const target = /** @type {const} */ ({ platform: "node", target: "node20" });
  const { outputFiles } = await build({
    ...common,
    ...target,
    entryPoints: { slashwire: "agent/main.ts", "disk-thread": "agent/disk-thread.ts" },
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    outExtension: { ".js": ".cjs" },
    write: false,
  });

  rmSync(`${outdir}/chunks`, { recursive: true, force: true });
  mkdirSync(`${outdir}/chunks`, { recursive: true });
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, {
      ...target,
      format: "cjs",
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "__filename" },
      // Names stay, for stack traces.
      minifyWhitespace: true,
      lineLimit: 200,
    });
    writeFileSync(path, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
  }
}

await Promise.all([buildWorker(), buildProgram()]);
writeFileSync(`${outdir}/LICENSES.txt`, `${bundledLicences()}\n`);
writeFileSync(`${outdir}/origin.txt`, findOrigin());
