// Evaluating these takes longer than a whole listing, so each is loaded when a file first needs it.
// Discovery is synchronous, which rules out `import()`.
// They are package.json's only `dependencies`: every other library is bundled, and so is a devDependency.
import { createRequire } from "node:module";

const load = createRequire(import.meta.url);

export const acorn = (): typeof import("acorn") => load("acorn");
export const diff = (): typeof import("diff") => load("diff");
export const grayMatter = (): typeof import("gray-matter") => load("gray-matter");
export const ignore = (): typeof import("ignore") => load("ignore");
export const jsonc = (): typeof import("jsonc-parser") => load("jsonc-parser");
export const oldToml = (): typeof import("@iarna/toml") => load("@iarna/toml");
export const picomatch = (): typeof import("picomatch") => load("picomatch");
export const toml = (): typeof import("smol-toml") => load("smol-toml");
export const yaml = (): typeof import("yaml") => load("yaml");
