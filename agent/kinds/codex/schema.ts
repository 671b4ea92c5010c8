// The types that Codex demands of the settings that steer its skills. One that is wrong costs the whole config.
import { asFields, type Fields, isFields } from "../../files/values.ts";

type Check = (value: unknown) => boolean;

export const isText: Check = (value) => typeof value === "string";
export const isTextList = listOf(isText);

const isSwitch: Check = (value) => typeof value === "boolean";
const isPlugin: Check = (value) => isFields(value) && isSwitch(value.enabled ?? true);
const isSkillRule: Check = (value) => {
  const { enabled, name = "", path = "" } = asFields(value);
  return isSwitch(enabled) && isText(name) && isText(path);
};

export function schemaFault({ project_root_markers = [], skills, plugins, features }: Fields): string | undefined {
  if (!isTextList(project_root_markers)) return "project_root_markers must be a list of names";
  if (!isSwitch(asFields(features).plugins ?? true)) return "features.plugins must be true or false";
  if (!listOf(isSkillRule)(asFields(skills).config ?? [])) {
    return "each [[skills.config]] needs double brackets, enabled = true or false, and its name or path in quotes";
  }
  const wrong = Object.entries(asFields(plugins)).find(([, plugin]) => !isPlugin(plugin));
  return wrong && `plugins."${wrong[0]}" must be a table, with enabled = true or false`;
}

function listOf(isItem: Check): Check {
  return (value) => Array.isArray(value) && value.every(isItem);
}
