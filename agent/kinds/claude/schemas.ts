// The fields that were seen to make Claude Code ignore a file. Its full schemas are not published.
import { asFields, asList, isFields } from "../../files/values.ts";
import {
  each,
  either,
  flag,
  listOf,
  mapOf,
  matching,
  object,
  oneOf,
  oneOrMany,
  type Shape,
  type Shapes,
  text,
  wrongField,
} from "../shapes.ts";

const texts = listOf(text);
const shellCommand = object({ type: oneOf("command"), command: text }, "type", "command");

/** A bad hook is passed over, unless it guards tool calls. */
const hookType = either(shellCommand, object({ type: oneOf("prompt", "agent", "http", "mcp_tool") }, "type"));
const hook: Shape = (value) => hookType(value) && object({ timeout: Number.isFinite })(value);
const GUARDING_EVENTS = "PreToolUse PermissionRequest";
const guards = object(each(listOf(object({ matcher: text, hooks: listOf(hook) }, "hooks")), GUARDING_EVENTS));
const hooks: Shape = (value) => guards(asFields(value)) && !asList(value).some(isFields);
const noGuards = each((matchers) => asList(matchers).length === 0, GUARDING_EVENTS);

/** A plugin's `hooks/hooks.json`. A guard that is misplaced would not run, so it counts as a bad one. */
export const PLUGIN_HOOKS: Shapes = { ...noGuards, hooks: either(guards, oneOf(null)) };

export const SETTINGS: Shapes = {
  ...each(text, "$schema agent apiKeyHelper language model outputStyle plansDirectory"),
  ...each(flag, "alwaysThinkingEnabled autoMemoryEnabled disableAllHooks fastMode includeCoAuthoredBy"),
  ...each(flag, "includeGitInstructions respectGitignore spinnerTipsEnabled verbose"),
  ...each(either(flag, oneOf(null)), "disableBundledSkills disableWorkflows enableWorkflows"),
  ...each(either(flag, oneOf(null)), "enableAllProjectMcpServers skipDangerousModePermissionPrompt"),
  ...each(texts, "availableModels companyAnnouncements"),
  ...each(oneOrMany(text), "disabledMcpjsonServers enabledMcpjsonServers"),
  ...each(isFields, "env spinnerVerbs worktree"),
  ...noGuards,
  attribution: either(flag, object({ commit: text, pr: text })),
  autoUpdatesChannel: oneOf("latest", "stable", "rc"),
  cleanupPeriodDays: (days) => Number.isInteger(days) && Number(days) > 0,
  enabledPlugins: mapOf(either(flag, texts)),
  fileSuggestion: shellCommand,
  hooks,
  permissions: object({
    ...each(Array.isArray, "allow ask deny"),
    additionalDirectories: texts,
    defaultMode: oneOf("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"),
    disableBypassPermissionsMode: oneOf("disable"),
  }),
  sandbox: object({ enabled: flag, network: object({ allowedDomains: texts }) }),
  skillOverrides: mapOf(oneOf("on", "off", "name-only", "user-invocable-only")),
  statusLine: (value) => shellCommand(value) && object({ padding: Number.isFinite })(value),
};

const path = matching(/^\.\//);
const jsonPath = matching(/^\.\/.*\.json$/);
const mappedCommand: Shape = (value) =>
  object({ source: path, content: text, description: text, argumentHint: text })(value) &&
  "source" in asFields(value) !== "content" in asFields(value);
const mcpServer = either(object({ command: text }, "command"), object({ type: text }, "type"));
const lspServer = object({ command: text, extensionToLanguage: mapOf(text) }, "command", "extensionToLanguage");
const inlineHooks: Shape = (value) => guards(value) && !wrongField(asFields(asFields(value).hooks), noGuards);

const OPTION: Shapes = {
  type: oneOf("string", "number", "boolean", "directory", "file"),
  ...each(text, "title description"),
  ...each(flag, "multiple required sensitive"),
  ...each(() => true, "default max min options"),
};
const option: Shape = (value) =>
  object(OPTION, "type", "title", "description")(value) && hasOnlyKeys(value, (key) => key in OPTION);
const hasOnlyKeys = (value: unknown, isAllowed: (key: string) => boolean): boolean =>
  Object.keys(asFields(value)).every(isAllowed);
const EXTRAS: Shapes = { monitors: either(jsonPath, Array.isArray), themes: oneOrMany(path) };

export const MANIFEST: Shapes = {
  name: matching(/^[^ :/@]+$/),
  version: text,
  commands: either(oneOrMany(path), mapOf(mappedCommand)),
  skills: oneOrMany(either(path, oneOf("."))),
  ...each(oneOrMany(path), "outputStyles workflows"),
  agents: oneOrMany(matching(/^\.\/.*\.md$/)),
  hooks: oneOrMany(either(jsonPath, inlineHooks)),
  lspServers: oneOrMany(either(jsonPath, mapOf(lspServer))),
  mcpServers: oneOrMany(either(jsonPath, matching(/\.(mcpb|dxt)$/), mapOf(mcpServer))),
  dependencies: listOf(either(text, object({ name: text }, "name"))),
  userConfig: (options) => mapOf(option)(options) && hasOnlyKeys(options, (key) => /^[A-Za-z_]\w*$/.test(key)),
  channels: Array.isArray,
  defaultEnabled: flag,
  settings: isFields,
  ...EXTRAS,
  experimental: (value) => !wrongField(asFields(value), EXTRAS),
};

/** Stricter than a manifest, in which these descriptive fields may hold anything. */
export const MARKETPLACE_ENTRY: Shapes = {
  ...MANIFEST,
  ...each(text, "category description license repository"),
  ...each(texts, "keywords tags"),
  author: object({ name: text }, "name"),
  homepage: (url) => typeof url === "string" && URL.canParse(url),
  strict: flag,
};

export const MARKETPLACE = object(
  { name: text, owner: object({ name: text }, "name"), plugins: Array.isArray },
  "name",
  "owner",
  "plugins",
);

export const KNOWN_MARKETPLACES = mapOf(object({ installLocation: text }, "source", "installLocation", "lastUpdated"));
