import { onTestFinished } from "vitest";
import { materialise } from "../../support/cases.ts";
import { tempFolder } from "../../support/files.ts";

export const skill = (name, more = "") => `---\nname: ${name}\ndescription: About ${name}\n${more}---\nDo it.\n`;
export const toml = 'prompt = "Do it."\n';

export function lay(layout) {
  const root = tempFolder(onTestFinished);
  return { root, launch: materialise(root, layout) };
}
