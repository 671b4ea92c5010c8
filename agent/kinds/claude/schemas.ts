// The fields that were seen to make Claude Code ignore a file. Its full schemas are not published.
import * as z from "zod/mini";
import { asFields, asList, isFields } from "../../files/values.ts";
import {
  anyList,
  anyObject,
  each,
  type FieldSchemas,
  fieldCheck,
  mapOf,
  matching,
  oneOrMany,
  optionalFields,
} from "../schema.ts";

/** A bad hook is passed over, unless it guards tool calls. */
const GUARDING_EVENTS = "PreToolUse PermissionRequest";

export const wrongSetting = fieldCheck(() => {
  const [text, flag] = [z.string(), z.boolean()];
  const texts = z.array(text);
  return {
    ...each(text, "$schema agent apiKeyHelper language model outputStyle plansDirectory"),
    ...each(flag, "alwaysThinkingEnabled autoMemoryEnabled disableAllHooks fastMode includeCoAuthoredBy"),
    ...each(flag, "includeGitInstructions respectGitignore spinnerTipsEnabled verbose"),
    ...each(z.nullable(flag), "disableBundledSkills disableWorkflows enableWorkflows"),
    ...each(z.nullable(flag), "enableAllProjectMcpServers skipDangerousModePermissionPrompt"),
    ...each(texts, "availableModels companyAnnouncements"),
    ...each(oneOrMany(text), "disabledMcpjsonServers enabledMcpjsonServers"),
    ...each(anyObject(), "env spinnerVerbs worktree"),
    ...noMisplacedGuards(),
    attribution: z.lazy(() => z.union([flag, optionalFields({ commit: text, pr: text })])),
    autoUpdatesChannel: z.enum(["latest", "stable", "rc"]),
    cleanupPeriodDays: z.int().check(z.positive()),
    enabledPlugins: mapOf(z.union([flag, texts])),
    fileSuggestion: z.lazy(shellCommand),
    hooks: z.lazy(() => z.union([guards(), z.custom((value) => ![value].flat().some(isFields))])),
    permissions: z.lazy(() =>
      optionalFields({
        ...each(anyList(), "allow ask deny"),
        additionalDirectories: texts,
        defaultMode: z.enum(["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"]),
        disableBypassPermissionsMode: z.literal("disable"),
      }),
    ),
    sandbox: z.lazy(() => optionalFields({ enabled: flag, network: optionalFields({ allowedDomains: texts }) })),
    skillOverrides: mapOf(z.enum(["on", "off", "name-only", "user-invocable-only"])),
    statusLine: z.lazy(() => shellCommand({ padding: z.optional(z.number()) })),
  };
});

/** For a plugin's `hooks/hooks.json`. */
export const wrongHooksField = fieldCheck(() => ({ ...noMisplacedGuards(), hooks: z.nullable(guards()) }));

export const wrongManifestField = fieldCheck(manifestFields);

/** Stricter than a manifest, in which these descriptive fields may hold anything. */
export const wrongMarketplaceEntryField = fieldCheck(() => ({
  ...manifestFields(),
  ...each(z.string(), "category description license repository"),
  ...each(z.array(z.string()), "keywords tags"),
  author: named(),
  homepage: z.string().check(z.refine((url) => URL.canParse(url))),
  strict: z.boolean(),
}));

export const marketplaceSchema = z.lazy(() => z.object({ name: z.string(), owner: named(), plugins: anyList() }));

export const knownMarketplacesSchema = z.lazy(() =>
  mapOf(z.object({ installLocation: z.string(), ...each(z.nonoptional(z.unknown()), "source lastUpdated") })),
);

function manifestFields(): FieldSchemas {
  const text = z.string();
  const path = matching(/^\.\//);
  const jsonPath = matching(/^\.\/.*\.json$/);
  const inlineOrInFile = (inline: () => z.ZodMiniType): z.ZodMiniType =>
    z.lazy(() => oneOrMany(z.union([jsonPath, inline()])));
  const experimental = { monitors: z.union([jsonPath, anyList()]), themes: oneOrMany(path) };
  return {
    name: matching(/^[^ :/@]+$/),
    version: text,
    commands: z.lazy(() => z.union([oneOrMany(path), mapOf(mappedCommand(path))])),
    skills: oneOrMany(z.union([path, z.literal(".")])),
    ...each(oneOrMany(path), "outputStyles workflows"),
    agents: oneOrMany(matching(/^\.\/.*\.md$/)),
    hooks: inlineOrInFile(() => guards({ hooks: ifObject(noMisplacedGuards()) })),
    lspServers: inlineOrInFile(() => mapOf(z.object({ command: text, extensionToLanguage: mapOf(text) }))),
    mcpServers: inlineOrInFile(() =>
      z.union([matching(/\.(mcpb|dxt)$/), mapOf(z.union([z.object({ command: text }), z.object({ type: text })]))]),
    ),
    dependencies: z.lazy(() => z.array(z.union([text, named()]))),
    userConfig: z.lazy(() => z.record(matching(/^[A-Za-z_]\w*$/), userOption())),
    channels: anyList(),
    defaultEnabled: z.boolean(),
    settings: anyObject(),
    ...experimental,
    experimental: z.lazy(() => ifObject(experimental)),
  };
}

function mappedCommand(path: z.ZodMiniType): z.ZodMiniType {
  const hasOneOrigin = (command: unknown): boolean => "source" in asFields(command) !== "content" in asFields(command);
  const fields = { source: path, ...each(z.string(), "content description argumentHint") };
  return optionalFields(fields).check(z.refine(hasOneOrigin));
}

function userOption(): z.ZodMiniType {
  return z.strictObject({
    type: z.enum(["string", "number", "boolean", "directory", "file"]),
    ...each(z.string(), "title description"),
    ...each(z.optional(z.boolean()), "multiple required sensitive"),
    ...each(z.optional(z.unknown()), "default max min options"),
  });
}

/** Hooks by event, of which only the guarding ones are checked. */
function guards(more: FieldSchemas = {}): z.ZodMiniType {
  const timeout = z.optional(z.number());
  const otherHook = z.object({ type: z.enum(["prompt", "agent", "http", "mcp_tool"]), timeout });
  const hooks = z.array(z.union([shellCommand({ timeout }), otherHook]));
  const matchers = z.array(z.object({ matcher: z.optional(z.string()), hooks }));
  return optionalFields({ ...each(matchers, GUARDING_EVENTS), ...more });
}

/** A guard at the wrong level would not run, so it counts as a bad one. */
function noMisplacedGuards(): FieldSchemas {
  return each(
    z.custom((matchers) => asList(matchers).length === 0),
    GUARDING_EVENTS,
  );
}

function shellCommand(more: FieldSchemas = {}): z.ZodMiniType {
  return z.object({ type: z.literal("command"), command: z.string(), ...more });
}

function named(): z.ZodMiniType {
  return z.object({ name: z.string() });
}

/** A value that is no object passes. */
function ifObject(fields: FieldSchemas): z.ZodMiniType {
  return z.union([z.custom((value) => !isFields(value)), optionalFields(fields)]);
}
