import { realPath } from "../../files/disk.ts";
import { expandPath } from "../../files/paths.ts";
import { asFields, asList, asString } from "../../files/values.ts";
import type { Config } from "./config.ts";
import type { Skill } from "./skills.ts";

/** Given a skill, names the `[[skills.config]]` entry that turns it off. The last entry that matches decides. */
export function skillSwitches({ ownLayers, home }: Config): (skill: Skill) => string | undefined {
  const rules = ownLayers.flatMap(({ origin, folder, values }) =>
    asList(asFields(values.skills).config)
      .map(asFields)
      .filter(({ name, path }) => (name === undefined) !== (path === undefined))
      .map(({ name, path, enabled }) => ({
        name: asString(name)?.trim(),
        path: typeof path === "string" ? realPath(expandPath(path, folder, home)) : undefined,
        offBy: enabled ? undefined : `skills.config for ${JSON.stringify(name ?? path)} in ${origin}`,
      })),
  );
  return (skill) => rules.findLast(({ name, path }) => name === skill.name || path === skill.path)?.offBy;
}
