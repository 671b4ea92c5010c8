// How the five agents differ, as far as running goes. Each template marks its output, so the model's side can tell
// a command that ran from the same words sent as prose.

const skill = (folder) => (name) => ({
  [`project/${folder}/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Looks things over\n---\nSKILL-${name}\n`,
});
const markdown = (folder) => (name) => ({
  [`project/${folder}/${name}.md`]: `---\ndescription: Ships things\n---\nCOMMAND-${name} $ARGUMENTS END\n`,
});

/** pi asks for permission only if an extension makes it. */
const ASKING_EXTENSION = `export default (pi) => pi.on("tool_call", async (_event, { ui }) =>
  (await ui.confirm("Run it?", "The model wants a shell.")) ? undefined : { block: true });`;

/** `/freeze` leaves pi with an empty prompt, in the foreground, and reading nothing. */
const FREEZING_EXTENSION = `import { writeFileSync } from "node:fs";
export default (pi) => pi.registerCommand("freeze", { handler: async () => void setTimeout(() => {
  writeFileSync("frozen", "");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}, 1_000) });`;

/**
 * - `command`, `skill`: the files that define one of that name
 * - `picker`: a built-in that opens a menu
 * - `duringTurn`: a built-in that it takes while it works, and what it then shows
 * - `otherScreens`, `editorKeys`: the keys that open a search or a viewer, and the user's editor
 * - `omitted`: spellings of built-ins that must stay out of reach
 * - `unsafeArguments`, `unsafePrompts`: hazards of this kind alone
 * - `joinsLines`: the agent itself turns a command's line breaks into spaces
 */
export const PROFILES = {
  claude: {
    duringTurn: { name: "btw", args: "why", shows: "esc to close", opensDialog: true },
    command: markdown(".claude/commands"),
    skill: skill(".claude/skills"),
    picker: "model",
    otherScreens: ["C-r", "C-o"],
    omitted: ["logout", "exit", "quit", "bg"],
    unsafeArguments: ["!`touch escaped`", "/logout"],
    queuesCommands: true,
  },
  codex: {
    duringTurn: { name: "pwd", shows: "Current working directory" },
    skill: skill(".agents/skills"),
    picker: "model",
    otherScreens: ["C-r"],
    omitted: ["logout", "exit", "quit", "delete"],
    unsafePrompts: ["$audit this"],
  },
  opencode: {
    duringTurn: { name: "status", shows: "No MCP Servers", opensDialog: true },
    command: markdown(".opencode/commands"),
    skill: skill(".opencode/skills"),
    picker: "models",
    otherScreens: ["C-p"],
    editorKeys: ["C-x", "e"],
    omitted: ["connect", "exit", "quit", "q"],
    unsafeArguments: ["!`touch escaped`", "see !'`touch escaped`'", "a $` b"],
    queuesCommands: true,
    needsRestartForSkills: true,
  },
  gemini: {
    duringTurn: { name: "about", shows: "About Gemini CLI" },
    command: (name) => ({ [`project/.gemini/commands/${name}.toml`]: `prompt = "COMMAND-${name} {{args}} END"\n` }),
    skill: skill(".gemini/skills"),
    picker: "model",
    otherScreens: ["C-r"],
    omitted: ["auth", "exit", "quit"],
    unsafeArguments: ["/quit"],
    joinsLines: true,
  },
  copilot: {
    duringTurn: { name: "usage", shows: "Changes" },
    command: markdown(".claude/commands"),
    skill: skill(".github/skills"),
    picker: "model",
    otherScreens: ["Tab"],
    omitted: ["logout", "exit", "quit", "share"],
    queuesCommands: true,
  },
  pi: {
    duringTurn: { name: "session", shows: "Session Info" },
    command: markdown(".pi/prompts"),
    skill: skill(".pi/skills"),
    files: {
      "home/.pi/agent/extensions/ask.js": ASKING_EXTENSION,
      "home/.pi/agent/extensions/freeze.js": FREEZING_EXTENSION,
    },
    picker: "settings",
    otherScreens: ["C-l"],
    omitted: ["logout", "quit", "share"],
    queuesCommands: true,
    joinsLines: true,
  },
};
