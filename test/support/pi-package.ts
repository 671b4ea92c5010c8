// Files of the installed pi, which its users copy into their own settings.
import { readFileSync, realpathSync } from "node:fs";
import { agentProgram } from "../agents/install.ts";

export function piPackageFile(path) {
  return readFileSync(realpathSync(agentProgram("pi")).replace(/dist\/.*$/, path), "utf8");
}

/** The layout that installs one of its example extensions. */
export function piExample(name) {
  return { [`home/.pi/agent/extensions/${name}.ts`]: piPackageFile(`examples/extensions/${name}.ts`) };
}
