// Builds after npm has installed. For a global install from git, npm has put none of the build tools here.
import { existsSync } from "node:fs";

if (!existsSync("node_modules/esbuild")) await import("./install.js");
await import("./build.js");
