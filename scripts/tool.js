// Runs a development tool on a Node that vitest and wrangler support. slashwire itself needs only Node 20.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import "./install.js";

const LOCAL_NODE = resolve(".node");

/** @returns {string} */
function supportedNodeFolder() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if ((major === 22 && minor >= 19) || major === 24 || major >= 26) return dirname(process.execPath);

  if (!existsSync(`${LOCAL_NODE}/bin/node`)) {
    console.error("Fetching Node 24 into .node/ for the development tools.");
    const create = ["create", "--yes", "--quiet", "--prefix", LOCAL_NODE, "--channel", "conda-forge", "nodejs=24"];
    if (spawnSync("micromamba", create, { stdio: "inherit" }).status !== 0) {
      console.error("The tests and wrangler need Node 24: install it (https://nodejs.org), or micromamba to fetch it.");
      process.exit(1);
    }
  }
  return `${LOCAL_NODE}/bin`;
}

const [tool = "", ...args] = process.argv.slice(2);
const { status, error } = spawnSync(tool, args, {
  stdio: "inherit",
  env: {
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_HIDE_BANNER: "true",
    CLOUDFLARE_CF_FETCH_ENABLED: "false",
    // The tests run the product on the caller's own Node, which may be older.
    SLASHWIRE_TEST_NODE: process.execPath,
    ...process.env,
    PATH: [supportedNodeFolder(), resolve("node_modules/.bin"), process.env.PATH].join(delimiter),
  },
});
if (error) throw error;
process.exit(status ?? 1);
