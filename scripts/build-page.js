import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { build } from "esbuild";
import { noteBundledPackages } from "./licences.js";

const STATIC = "worker/web/static";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".webmanifest": "application/manifest+json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
};

/**
 * The phone page's files, by URL path, for embedding in the Worker.
 * @returns {Promise<Record<string, { type: string, etag: string, base64: string }>>}
 */
export async function buildPage() {
  const { outputFiles } = await build({
    entryPoints: ["main.tsx", "offline/service-worker.ts", "styles/main.css"].map((file) => `worker/web/${file}`),
    entryNames: "[name]",
    outdir: "page",
    write: false,
    bundle: true,
    minify: true,
    target: ["safari16", "chrome110", "firefox115"],
    logLevel: "warning",
    plugins: [noteBundledPackages],
  });
  const copied = readdirSync(STATIC)
    .filter((name) => extname(name) in TYPES)
    .map((name) => ({ path: name, contents: readFileSync(`${STATIC}/${name}`) }));

  return Object.fromEntries(
    [...outputFiles, ...copied].map(({ path, contents }) => [
      path === "index.html" ? "/" : `/${basename(path)}`,
      {
        type: /** @type {string} */ (TYPES[extname(path)]),
        etag: `"${createHash("sha256").update(contents).digest("base64url")}"`,
        base64: Buffer.from(contents).toString("base64"),
      },
    ]),
  );
}
