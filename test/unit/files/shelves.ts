// A shelf is a folder from which one kind reads one sort of file.
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { materialise } from "../../support/cases.ts";
import { tempFolder } from "../../support/files.ts";

const markdown = (name) => `---\nname: ${name}\ndescription: Sound\n---\nDo it.\n`;
const skills = (kind, folder) => ({ kind, folder, file: (name) => `${name}/SKILL.md`, text: markdown });
const commands = (kind, folder) => ({ kind, folder, file: (name) => `${name}.md`, text: markdown });

export const SHELVES = [
  { ...commands("claude", "project/.claude/commands"), isDeep: true },
  skills("claude", "project/.claude/skills"),
  skills("codex", "project/.agents/skills"),
  { ...commands("opencode", "project/.opencode/commands"), isDeep: true },
  { ...skills("opencode", "project/.opencode/skills"), isDeep: true },
  {
    kind: "gemini",
    folder: "home/.gemini/commands",
    file: (name) => `${name}.toml`,
    text: () => 'description = "Sound"\nprompt = "Do it."\n',
    isDeep: true,
  },
  skills("gemini", "home/.gemini/skills"),
  commands("pi", "home/.pi/agent/prompts"),
  { ...skills("pi", "home/.pi/agent/skills"), isDeep: true },
];

/** Puts `odd` between two sound files, for an agent that is running and has loaded all three. */
export function stock({ folder, file, text }, odd = text("odd")) {
  const root = tempFolder(onTestFinished);
  const files = Object.entries({ first: text("first"), odd, sound: text("sound") });
  const launch = materialise(root, {
    files: Object.fromEntries(files.map(([name, content]) => [`${folder}/${file(name)}`, content])),
  });
  return { root, path: join(root, folder, file("odd")), launch: { ...launch, startedAt: Date.now() + 3_600_000 } };
}

/** The names that files gave, without pi's prefix for a skill. */
export const namesIn = (entries) =>
  entries
    .filter(({ source }) => source !== "builtin")
    .map(({ name }) => name.replace(/^skill:/, ""))
    .sort();

/** The clock is the tests' own, so that a busy machine cannot be what cuts a search short. */
export function setClock(now) {
  const clock = vi.spyOn(performance, "now").mockImplementation(now);
  onTestFinished(() => clock.mockRestore());
}
