// The fields that were seen to make Claude Code ignore a file. Its full schemas are not published.
import { asFields, isFields } from "../../discovery/values.ts";
import {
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
} from "./shapes.ts";

const each = (shape: Shape, keys: string): Shapes => Object.fromEntries(keys.split(" ").map((key) => [key, shape]));
const texts = listOf(text);
const shellCommand = object({ type: oneOf("command"), command: text }, "type", "command");

/** A bad hook is passed over, unless it guards tool calls. */
const hook = object({ type: oneOf("command", "prompt", "agent", "http", "mcp_tool") }, "type");
const guards = object({ PreToolUse: listOf(object({ matcher: text, hooks: listOf(hook) }, "hooks")) });
const hooks: Shape = (value) => guards(asFields(value));

export const SETTINGS: Shapes = {
  ...each(text, "$schema agent apiKeyHelper language model outputStyle plansDirectory"),
  ...each(flag, "alwaysThinkingEnabled autoMemoryEnabled disableAllHooks fastMode includeCoAuthoredBy"),
  ...each(flag, "includeGitInstructions respectGitignore spinnerTipsEnabled verbose"),
  ...each(either(flag, oneOf(null)), "disableBundledSkills disableWorkflows enableWorkflows"),
  ...each(either(flag, oneOf(null)), "enableAllProjectMcpServers skipDangerousModePermissionPrompt"),
  ...each(texts, "availableModels companyAnnouncements"),
  ...each(oneOrMany(text), "disabledMcpjsonServers enabledMcpjsonServers"),
  ...each(isFields, "env worktree"),
  ...each(shellCommand, "fileSuggestion statusLine"),
  attribution: either(flag, object({ commit: text, pr: text })),
  autoUpdatesChannel: oneOf("latest", "stable", "rc"),
  cleanupPeriodDays: (days) => Number.isInteger(days) && Number(days) > 0,
  enabledPlugins: mapOf(either(flag, texts)),
  hooks,
  permissions: object({
    ...each(Array.isArray, "allow ask deny"),
    additionalDirectories: texts,
    defaultMode: oneOf("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"),
  }),
  sandbox: object({ enabled: flag }),
  skillOverrides: mapOf(oneOf("on", "off", "name-only", "user-invocable-only")),
};

const path = matching(/^\.\//);
const jsonPath = matching(/^\.\/.*\.json$/);
const mappedCommand: Shape = (value) =>
  object({ source: path, content: text, description: text, argumentHint: text })(value) &&
  "source" in asFields(value) !== "content" in asFields(value);
const mcpServer = either(object({ command: text }, "command"), object({ type: text }, "type"));

export const MANIFEST: Shapes = {
  name: matching(/^[^ :/@]+$/),
  version: text,
  commands: either(oneOrMany(path), mapOf(mappedCommand)),
  skills: oneOrMany(either(path, oneOf("."))),
  ...each(oneOrMany(path), "outputStyles workflows"),
  agents: oneOrMany(matching(/^\.\/.*\.md$/)),
  hooks: oneOrMany(either(jsonPath, guards)),
  lspServers: oneOrMany(either(jsonPath, isFields)),
  mcpServers: oneOrMany(either(jsonPath, matching(/\.(mcpb|dxt)$/), mapOf(mcpServer))),
  dependencies: listOf(either(text, object({ name: text }, "name"))),
  userConfig: mapOf(object({}, "type", "title", "description")),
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
