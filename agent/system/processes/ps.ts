// `ps` and `lsof`, for macOS. Only options that mean the same on Linux are used.
import { constants } from "node:os";
import { diskTask, GLANCE_MS } from "../disk-threads.ts";
import type { Environment } from "../programs.ts";
import { runProgram } from "../programs.ts";
import { isRunning, type ProcessDetails, type ProcessReader, type ProcessStatus, type ProcessTree } from "./process.ts";
import { splitArguments, splitEnvironment, unescapeName } from "./ps-text.ts";

/** Dates in English and UTC, and other text unescaped, whatever the user's locale. */
const PS_LOCALE = { TZ: "UTC", LC_TIME: "C", LC_CTYPE: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8" };
const COLUMNS = ["pid", "ppid", "pgid", "tpgid", "stat", "lstart", "args"].flatMap((name) => ["-o", `${name}=`]);
const ROW = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(\S+) +(\w+ +\w+ +\d+ +[\d:]+ +\d+) +(.*)$/gm;

interface Row extends ProcessStatus {
  parent: number;
}

const splitOnDisk = diskTask("splitArguments", splitArguments);

export function psReader(host: Environment): ProcessReader {
  return {
    status: async (pid) => (await ps(host, ["-ww", "-p", `${pid}`])).get(pid),
    tree: (roots) => tree(host, roots),
  };
}

/** Three programs are run, however many panes there are. */
async function tree(host: Environment, roots: number[]): Promise<ProcessTree> {
  const rows = await ps(host, ["-ww", "-A"]);
  const childrenOf = new Map<number, number[]>();
  for (const { pid, parent } of rows.values()) childrenOf.set(parent, [...(childrenOf.get(parent) ?? []), pid]);
  const children = (pid: number): number[] => childrenOf.get(pid) ?? [];

  const family = new Set(roots);
  for (const pid of family) for (const child of children(pid)) family.add(child);
  // Not the roots' alone: a wrapper has a terminal of its own.
  const groups = new Set([...family].flatMap((pid) => rows.get(pid)?.foregroundGroup ?? []));
  const pids = [...family].filter((pid) => groups.has(rows.get(pid)?.group ?? Number.NaN)).join(",");
  const [withEnvironment, files] = pids
    ? await Promise.all([
        ps(host, ["eww", "-p", [...family].filter((pid) => rows.has(pid)).join(",")]),
        lsof(host, pids),
      ])
    : [];

  const argvs = new Map<number, string[]>();
  await Promise.all(
    Array.from(files ?? [], async ([pid, open]) => {
      const commandLine = rows.get(pid)?.commandLine ?? "";
      const splitting = splitOnDisk({ queue: `process ${pid}`, patienceMs: GLANCE_MS }, commandLine, open.get("cwd"));
      argvs.set(pid, await splitting.catch(() => splitArguments(commandLine)));
    }),
  );

  /** On macOS a process that sets its title, as pi does, shows no variables. Its parent's are the nearest thing. */
  function environment({ pid, parent, commandLine }: Row): Environment {
    const own = splitEnvironment(withEnvironment?.get(pid)?.commandLine.slice(commandLine.length) ?? "");
    const parentRow = family.has(parent) ? rows.get(parent) : undefined;
    return Object.keys(own).length === 0 && parentRow ? environment(parentRow) : own;
  }

  function details(pid: number): ProcessDetails | undefined {
    const [row, open] = [rows.get(pid), files?.get(pid)];
    const cwd = open?.get("cwd");
    if (!row || !open || !cwd?.startsWith("/")) return undefined;
    return {
      // `ps` drops the fraction of a second. Rounding up keeps a file written just before the start from looking newer.
      startedAt: Number(row.start) * 1000 + 1000,
      executable: open.get("txt") ?? "",
      argv: argvs.get(pid) ?? [],
      exactArgv: false,
      cwd,
      input: open.get("0") ?? "",
      output: open.get("1") ?? "",
      environment: () => environment(row),
    };
  }

  return { status: (pid) => rows.get(pid), details, children };
}

export async function catchesSignal(pid: number, signal: NodeJS.Signals): Promise<boolean> {
  const { stdout } = await runProgram(["ps", "-o", "sigcatch=", "-p", `${pid}`], process.env);
  const caught = BigInt(`0x0${/[\da-f]+/.exec(stdout)?.[0] ?? ""}`);
  return ((caught >> BigInt(constants.signals[signal] - 1)) & 1n) === 1n;
}

async function ps(host: Environment, selection: string[]): Promise<Map<number, Row>> {
  const { stdout } = await runProgram(["ps", ...selection, ...COLUMNS], host, { variables: PS_LOCALE });
  const rows = [...stdout.matchAll(ROW)].map(
    ([, pid, parent, group, foregroundGroup, state = "", started, commandLine = ""]): Row => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      start: `${Date.parse(`${started} UTC`) / 1000}`,
      foregroundGroup: Number(foregroundGroup),
      running: isRunning(state),
      commandLine,
    }),
  );
  return new Map(rows.map((row) => [row.pid, row]));
}

/** Each process's paths, by descriptor. */
async function lsof(host: Environment, pids: string): Promise<Map<number, Map<string, string>>> {
  const { stdout } = await runProgram(["lsof", "-nPw", "-Ffn", "-a", "-p", pids, "-d", "cwd,txt,0,1"], host);
  return new Map(
    stdout.split(/^p/m).map((section) => {
      const files = [...section.matchAll(/^f(.+)\nn(.*)$/gm)];
      // macOS lists libraries as `txt` too, after the executable, so the first must win.
      const paths = new Map(files.reverse().map(([, descriptor = "", name = ""]) => [descriptor, unescapeName(name)]));
      return [Number.parseInt(section, 10), paths];
    }),
  );
}
