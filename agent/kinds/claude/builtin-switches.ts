// Which of Claude Code's own commands a launch turns off.
import { asFields } from "../../files/values.ts";
import builtins from "./builtins.json" with { type: "json" };
import { isYes, type Setup } from "./setup.ts";

const words = (text: string): string[] => text.split(" ");

/** Every built-in's name, with those that its menu hides. */
export const BUILTIN_NAMES: ReadonlySet<string> = new Set(builtins.commands.map(({ name }) => name));
/** From each name and alias to the name. */
export const BUILTIN_BY_NAME_OR_ALIAS: ReadonlyMap<string, string> = new Map(
  builtins.commands.flatMap(({ name, aliases = [] }) => [name, ...aliases].map((word) => [word, name])),
);

const BUNDLED_SKILLS = words(
  "batch claude-api code-review dataviz debug deep-research fewer-permission-prompts loop run run-skill-generator simplify update-config verify workflow-authoring",
);
export const REPLACEABLE_BY_WORKFLOW = [...BUNDLED_SKILLS, "doctor", "plugin-authoring"];
/** Those that are prompts, and so obey `skillOverrides`. */
const PROMPTS = [
  ...BUNDLED_SKILLS,
  ...words("auto-mode-setup doctor init insights plugin-authoring security-review team-onboarding"),
];

export const BUILTIN_VARIABLES: Readonly<Record<string, string[]>> = {
  CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: BUNDLED_SKILLS,
  CLAUDE_CODE_DISABLE_CLAUDE_API_SKILL: ["claude-api"],
  CLAUDE_CODE_DISABLE_CRON: ["loop"],
  DISABLE_COMPACT: ["compact"],
};

export function disabledBuiltins(setup: Setup): string[] {
  const overrides = asFields(setup.settings.skillOverrides);
  return [...PROMPTS.filter((name) => overrides[name] === "off"), ...missingBuiltins(setup)];
}

/** Those that are not even loaded, and so leave their names free. */
export function missingBuiltins(setup: Setup): string[] {
  const { settings, env } = setup;
  return [
    ...(settings.disableBundledSkills === true ? BUNDLED_SKILLS : []),
    ...(workflowSwitch(setup) ? ["deep-research", "workflow-authoring", "workflows"] : []),
    ...Object.entries(BUILTIN_VARIABLES).flatMap(([variable, names]) => (isYes(env[variable]) ? names : [])),
  ];
}

/** The setting that turns workflows off, if one does. */
export function workflowSwitch({ settings, env }: Setup): string | undefined {
  if (isYes(env.CLAUDE_CODE_DISABLE_WORKFLOWS)) return "CLAUDE_CODE_DISABLE_WORKFLOWS is set";
  if (settings.disableWorkflows === true) return "settings have disableWorkflows: true";
  return settings.enableWorkflows === false ? "settings have enableWorkflows: false" : undefined;
}
