// Where each kind reads a user's own files, which need no trusted project.
import { join } from "node:path";

const skill = (folder) => ({ folder, path: (name) => `${name}/SKILL.md`, type: "skill" });
const command = (folder, type = "md") => ({ folder, path: (name) => `${name}.${type}`, type });

/** `folder` is below the home folder. */
export const PLACES = [
  { kind: "claude", ...command(".claude/commands") },
  { kind: "claude", ...skill(".claude/skills") },
  // Codex's skills are typed after `$`, so only the runner lists them.
  { kind: "codex", ...skill(".agents/skills"), surface: "runner" },
  { kind: "opencode", ...command(".config/opencode/commands") },
  { kind: "opencode", ...skill(".config/opencode/skills") },
  { kind: "gemini", ...command(".gemini/commands", "toml") },
  { kind: "gemini", ...skill(".gemini/skills") },
  { kind: "pi", ...command(".pi/agent/prompts") },
  { kind: "pi", ...skill(".pi/agent/skills") },
  { kind: "claude", ...command(".agents/commands"), surface: "runner", label: "workspace ~/.agents/commands" },
].map((place) => ({ surface: "pane", label: `${place.kind} ~/${place.folder}`, ...place }));

/** A sound file for a place. */
export function fileText({ type }, name, description) {
  if (type === "toml") return `description = "${description}"\nprompt = """\nDo the task.\n"""\n`;
  return `---\n${type === "skill" ? `name: ${name}\n` : ""}description: ${description}\n---\nDo the task.\n`;
}

export const filePath = (place, name) => join("home", place.folder, place.path(name));
