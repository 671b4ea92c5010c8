// The session files of a folder, and what can be learned of one without reading its messages.
import { basename, join } from "node:path";
import { namesIn, stat } from "../../files/disk.ts";
import { lineAt, linesBackward } from "../../files/json-lines.ts";
import { homeOf, type Launch, optionValues } from "../../files/launch.ts";
import { expandPath } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asString, type Fields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import { agentFolderOf } from "./settings.ts";

/** How long pi may take to begin its first session. */
const START_MS = 15_000;
/** The ids that one process makes share these digits, which come from a counter with a random start. */
const MAKER = /_\w{8}-\w{4}-(7\w{3}-\w{4})-/;
const MAX_SUMMED_BYTES = 4 * 2 ** 20;
/** How far the screen can be behind the record. */
export const REDRAW_MS = 2_000;

/** The footer's sums, by the mark before each. */
const TOKEN_MARKS = { "↑": "input", "↓": "output", R: "cacheRead", W: "cacheWrite" };

export function sessionFolder(launch: Launch, cwd: string): string {
  const agentFolder = agentFolderOf(launch);
  const setIn = (folder: string): string | undefined =>
    asString(readSettings(new Scan(), join(folder, "settings.json"), parseJson)?.sessionDir);
  const moved =
    optionValues(launch.args, "--session-dir").at(-1) ||
    launch.env.PI_CODING_AGENT_SESSION_DIR ||
    setIn(join(launch.cwd, ".pi")) ||
    setIn(agentFolder);
  if (moved) return expandPath(moved, launch.cwd, homeOf(launch));
  return join(agentFolder, "sessions", `--${cwd.slice(1).replace(/[/\\:]/g, "-")}--`);
}

/** Their names, which begin with the time at which each began, oldest first. */
export function sessionsIn(folder: string): string[] {
  return namesIn(folder).filter((name) => name.endsWith(".jsonl"));
}

/** For each process that began its first session just after `time`, the names of all that it has begun. */
export function begunAt(time: number, names: string[]): string[][] {
  const [from = "", to = ""] = [time, time + START_MS].map((at) => new Date(at).toISOString().replace(/[:.]/g, "-"));
  const makers = new Set(names.filter((name) => name >= from && name < to).map(makerOf));
  return [...makers]
    .map((maker) => names.filter((name) => name.includes(maker)))
    .filter((made) => made.every((name) => name >= from));
}

export const makerOf = (name: string): string => MAKER.exec(name)?.[1] ?? name;

/** 0 if it is gone. */
export function writtenAt(path: string): number {
  try {
    return stat(path).mtimeMs;
  } catch {
    return 0;
  }
}

export function headerOf(path: string): Fields | undefined {
  const header = lineAt(path, 0)?.parse();
  return header?.type === "session" ? header : undefined;
}

export const isNamedBy = (path: string, idOrPath: string): boolean =>
  path === idOrPath || basename(path).endsWith(`_${idOrPath}.jsonl`);

/**
 * Whether pi would show these token sums for the session, over all its branches, and this name ("" for none).
 * Undefined if the file is too long to add up.
 */
export function addsUpTo(
  path: string,
  tokens: string,
  name?: string,
  maxBytes = MAX_SUMMED_BYTES,
): boolean | undefined {
  const settled: Fields[] = [];
  const fresh: Fields[] = [];
  let [ownName, size]: [unknown, number] = [undefined, 0];
  for (const line of linesBackward(path)) {
    size ||= line.end;
    // One answer is enough to rule out a session with none, however long the file.
    if ((tokens === "" ? size - line.start : size) > maxBytes) return undefined;
    if (!line.bytes.includes('"usage":') && !line.bytes.includes('"session_info"')) continue;
    const entry = line.parse() ?? {};
    if (entry.type === "session_info") ownName ??= entry.name;
    const isFresh = Date.now() - Date.parse(`${entry.timestamp}`) < REDRAW_MS;
    (isFresh ? fresh : settled).push(asFields(entry.usage ?? asFields(entry.message).usage));
    if (tokens === "" && sums(settled.slice(-1)) !== "") return false;
  }
  if (name !== undefined && name !== (ownName ?? "")) return false;
  return [...fresh, {}].some((_, unseen) => sums([...settled, ...fresh.slice(unseen)]) === tokens);
}

function sums(usages: Fields[]): string {
  return Object.entries(TOKEN_MARKS)
    .flatMap(([mark, key]) => {
      const sum = usages.reduce((total, usage) => total + (Number(usage[key]) || 0), 0);
      return sum > 0 ? mark + rounded(sum) : [];
    })
    .join(" ");
}

function rounded(count: number): string {
  if (count < 1e3) return `${count}`;
  const [amount, unit] = count < 1e6 ? [count / 1e3, "k"] : [count / 1e6, "M"];
  return (amount < 10 ? amount.toFixed(1) : Math.round(amount)) + unit;
}
