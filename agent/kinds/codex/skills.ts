// Reads and names the skills under one root.
import { basename, dirname } from "node:path";
import { realPath } from "../../files/disk.ts";
import { expandPath, isWithin } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asList, asString, isFields } from "../../files/values.ts";
import { parseYamlLastKeyWins } from "../../files/yaml.ts";
import type { Config } from "./config.ts";
import { readFrontmatter } from "./frontmatter.ts";
import { MANIFEST_FOLDERS } from "./manifest.ts";
import type { Root } from "./roots.ts";
import { findSkillFiles, type SkillFile } from "./search.ts";

const MAX_NAME_LENGTH = 64;
const MAX_PREFIXED_LENGTH = 129;
const OTHER_PRODUCTS: readonly unknown[] = ["chatgpt", "CHATGPT", "atlas", "ATLAS"];

export interface Skill {
  name: string;
  description: string;
  /** With every link resolved. */
  path: string;
  root: Root;
}

type PrefixOf = (folder: string) => string | undefined;

export function skillsIn(scan: Scan, root: Root, prefixOf: PrefixOf): Skill[] {
  return findSkillFiles(scan, root.folder)
    .map((found) => readSkill(scan, root, found, prefixOf))
    .filter((skill) => skill !== undefined);
}

function readSkill(scan: Scan, root: Root, { file, beside }: SkillFile, prefixOf: PrefixOf): Skill | undefined {
  if (root.disabledBy) return scan.skip(file.path, "disabled", root.disabledBy);
  if (root.confinedTo && (file.depth !== 2 || !isWithin(file.real, root.confinedTo))) {
    return scan.skip(file.path, "ignored", "in this plugin format, only skills/<name>/SKILL.md inside it counts");
  }
  const frontmatter = readFrontmatter(scan, file);
  if (!frontmatter) return undefined;

  const folder = dirname(file.real);
  const ownName = frontmatter.name || basename(folder).trim();
  // The search has listed the skill's folder already, which saves looking there for three manifests.
  const mayHoldManifest = beside.some(({ name }) => MANIFEST_FOLDERS.includes(name));
  const prefix = root.prefix ?? prefixOf(mayHoldManifest ? folder : dirname(folder));
  const name = prefix === undefined ? ownName : `${prefix}:${ownName}`;
  if (ownName.length > MAX_NAME_LENGTH || name.length > MAX_PREFIXED_LENGTH) {
    const limits = `${MAX_NAME_LENGTH} characters, or ${MAX_PREFIXED_LENGTH} with its prefix`;
    return scan.skip(file.path, "broken", `its name is over ${limits}`);
  }

  const policyFile = `${folder}/agents/openai.yaml`;
  if (beside.some((item) => item.name === "agents") && isForOtherProducts(scan, policyFile)) {
    return scan.skip(file.path, "disabled", `policy.products leaves out codex in ${policyFile}`);
  }
  return { name, description: frontmatter.description, path: file.real, root };
}

/** A file with a wrong type or an unknown product is broken, and restricts nothing. */
function isForOtherProducts(scan: Scan, path: string): boolean {
  const text = readText(scan, path);
  if (!text?.includes("products")) return false;
  const fields = asFields(parseYamlLastKeyWins(text).value);
  const policy = asFields(fields.policy);
  const products = asList(policy.products);
  const isValid =
    isFields(fields.interface ?? {}) &&
    isFields(fields.dependencies ?? {}) &&
    typeof (policy.allow_implicit_invocation ?? true) === "boolean";
  return isValid && products.length > 0 && products.every((product) => OTHER_PRODUCTS.includes(product));
}

/** Given a skill, names the `[[skills.config]]` entry that turns it off. The last entry that matches decides. */
export function skillSwitches({ ownLayers, home }: Config): (skill: Skill) => string | undefined {
  const rules = ownLayers.flatMap(({ origin, folder, values }) =>
    asList(asFields(values.skills).config)
      .map(asFields)
      .filter(({ name, path }) => (name === undefined) !== (path === undefined))
      .map(({ name, path, enabled }) => ({
        name: asString(name)?.trim(),
        path: typeof path === "string" ? realPath(expandPath(path, folder, home)) : undefined,
        disabledBy: enabled ? undefined : `skills.config for ${JSON.stringify(name ?? path)} in ${origin}`,
      })),
  );
  return (skill) => rules.findLast(({ name, path }) => name === skill.name || path === skill.path)?.disabledBy;
}
