// Trees shaped like people's own collections of commands, and the least that it can cost to read one.
import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { materialise } from "../support/cases.ts";

export const SIZES = [22, 250, 2_500];

const WORDS = `review deploy migrate test explain refactor audit release schema billing search login cache docs branch
  commit plan debug trace profile lint format upgrade triage summarise the a of with when for and current changes`.split(
  /\s+/,
);
const HINTS = ["[target] [level] | --all", "<file>", undefined];

const markdown = ({ description, hint, body }, name = undefined) =>
  ["---", name && `name: ${name}`, `description: ${description}`, hint && `argument-hint: ${hint}`, "---", body]
    .filter(Boolean)
    .join("\n");
const toml = ({ description, body }) => `description = "${description}"\nprompt = """\n${body}\n"""\n`;

/** Each kind's folders, as [project, user], and what it needs before it reads a project's. */
const LAYOUTS = {
  claude: {
    commands: ["project/.claude/commands", "home/.claude/commands"],
    skills: ["project/.claude/skills", "home/.claude/skills"],
  },
  codex: { skills: ["project/.agents/skills", "home/.agents/skills"] },
  opencode: {
    commands: ["project/.opencode/commands", "home/.config/opencode/commands"],
    skills: ["project/.opencode/skills", "home/.config/opencode/skills"],
  },
  gemini: {
    commands: ["project/.gemini/commands", "home/.gemini/commands"],
    skills: ["project/.gemini/skills", "home/.gemini/skills"],
    command: (path, content) => [`${path}.toml`, toml(content)],
    trust: { "home/.gemini/trustedFolders.json": { json: { "{root}/project": "TRUST_FOLDER" } } },
  },
  copilot: {
    commands: ["project/.claude/commands", "project/.claude/commands"],
    skills: ["project/.github/skills", "home/.copilot/skills"],
    isFlat: true,
    // It drops a file whose hint is not valid YAML.
    command: (path, content) => [`${path}.md`, markdown({ ...content, hint: "<file>" })],
  },
  pi: {
    commands: ["project/.pi/prompts", "home/.pi/agent/prompts"],
    skills: ["project/.pi/skills", "home/.pi/agent/skills"],
    isFlat: true,
    trust: { "home/.pi/agent/trust.json": { json: { "{root}/project": true } } },
  },
};
export const KINDS = Object.keys(LAYOUTS);

/**
 * Writes `count` files under `root`: an eighth are skills (all, for Codex), the median is 3 KB, one in 80 is over 100 KB,
 * and a third have a hint that is not valid YAML. Returns the agent's `launch`, the commands' `names`, and the `floor`.
 */
export function writeTree(root, kind, count) {
  const {
    commands,
    skills,
    trust,
    isFlat,
    command = (path, content) => [`${path}.md`, markdown(content)],
  } = LAYOUTS[kind];
  const random = seeded(Number(process.env.SEED ?? 1));
  const word = () => WORDS[Math.floor(random() * WORDS.length)];
  const sentence = (length) => Array.from({ length }, word).join(" ");

  const names = [];
  const files = Array.from({ length: count }, (_, index) => {
    const bytes = index % 80 === 20 ? 120_000 : 3_000 * 4 ** (random() + random() - 1);
    const body = Array.from({ length: Math.ceil(bytes / 80) }, () => `${sentence(12)}.`).join("\n");
    const content = { description: `Use to ${sentence(15)}`, hint: HINTS[index % 3], body };
    const [name, scope] = [`${word()}-${word()}-${index}`, random() < 0.7 ? 0 : 1];
    if (!commands || index % 8 === 7) return [`${skills[scope]}/${name}/SKILL.md`, markdown(content, name)];
    const group = isFlat || index % 2 === 0 ? "" : `group-${Math.floor(index / 25)}/`;
    if (!group) names.push(name);
    return command(`${commands[scope]}/${group}${name}`, content);
  });

  const launch = materialise(root, { files: { ...trust, ...Object.fromEntries(files) }, git: [["project", "init"]] });
  const used = [...new Set(commands), ...skills].filter((folder) => files.some(([path]) => path.startsWith(folder)));
  return { launch, names, floor: () => used.reduce((read, folder) => read + readHeads(`${root}/${folder}`), 0) };
}

const head = Buffer.alloc(4_096);

/** A bare readdir, open, 4 KB read and close. Returns the number of files. */
function readHeads(folder) {
  let count = 0;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) {
      count += readHeads(path);
    } else {
      const file = openSync(path, "r");
      readSync(file, head, 0, head.length, 0);
      closeSync(file);
      count++;
    }
  }
  return count;
}

/** Park and Miller's generator. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
