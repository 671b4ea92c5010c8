// A bundled package is not installed with slashwire, so its licence must travel with the bundle.
import { readdirSync, readFileSync } from "node:fs";

/** @type {Set<string>} */
const bundledFolders = new Set();

/** @type {import("esbuild").Plugin} */
export const noteBundledPackages = {
  name: "note-bundled-packages",
  setup(build) {
    build.onLoad({ filter: /node_modules/ }, ({ path }) => {
      const [folder] = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path) ?? [];
      // npm may build slashwire itself inside a node_modules folder.
      if (folder && folder !== process.cwd()) bundledFolders.add(folder);
      return undefined;
    });
  },
};

/** The licence of each package that a build with the plugin above has taken in. */
export function bundledLicences() {
  return [...bundledFolders].sort().map(licenceOf).join("\n\n");
}

/** @param {string} folder */
function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  return [`== ${name} ${version} (${license}) ==`, ...texts].join("\n\n");
}
