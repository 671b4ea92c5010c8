// Linux's /proc. Its files are in memory, so reading them synchronously is fastest.
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { isRunning, type ProcessDetails, type ProcessReader, type ProcessStatus, parseEnvironment } from "./process.ts";

/** /proc counts in hundredths of a second, whatever the kernel's own tick. */
const TICK_MS = 10;

export const procReader: ProcessReader = {
  status: async (pid) => status(pid),
  tree: async () => ({ status, details, children }),
};

/** False on macOS, and on the few kernels built without the `children` files. */
export function hasProc(): boolean {
  return existsSync(`/proc/self/task/${process.pid}/children`);
}

/** Whether no other job in `cwd` has a command line that matches. False if that cannot be told. */
export function isAloneIn(cwd: string, pid: number, commandLine: RegExp): boolean {
  const own = hasProc() ? status(pid) : undefined;
  if (!own) return false;
  return readdirSync("/proc").every((name) => {
    const isThere = /^\d+$/.test(name) && unlessGone(() => readlinkSync(`/proc/${name}/cwd`)) === cwd;
    const other = isThere ? status(Number(name)) : undefined;
    return !other || other.group === own.group || !commandLine.test(other.commandLine);
  });
}

/** Whether it has other namespaces or privileges than its parent, as a sandbox leaves that replaced itself with it. */
export function isConfined(pid: number): boolean {
  const confinement = (id: number): string | undefined =>
    unlessGone(() => {
      const links = ["root", "ns/user", "ns/mnt", "ns/net", "ns/pid"].map((name) =>
        readlinkSync(`/proc/${id}/${name}`),
      );
      return [links, read(id, "status").match(/^(Uid|NoNewPrivs|Seccomp):.*/gm)].join();
    });
  const parent = hasProc() && unlessGone(() => /^PPid:\s*(\d+)/m.exec(read(pid, "status"))?.[1]);
  return parent ? confinement(pid) !== confinement(Number(parent)) : false;
}

function status(pid: number): ProcessStatus | undefined {
  return unlessGone(() => {
    const { state, group, foregroundGroup, start } = stat(pid);
    return { pid, start, group, foregroundGroup, running: isRunning(state), commandLine: read(pid, "cmdline") };
  });
}

function details(pid: number): ProcessDetails | undefined {
  const link = (name: string): string => readlinkSync(`/proc/${pid}/${name}`);
  return unlessGone(() => ({
    startedAt: Math.round(Date.now() - uptime() * 1000) + Number(stat(pid).start) * TICK_MS,
    // An agent that has updated itself runs from a deleted file.
    executable: link("exe").replace(/ \(deleted\)$/, ""),
    argv: strings(read(pid, "cmdline")),
    exactArgv: true,
    cwd: link("cwd"),
    input: link("fd/0"),
    output: link("fd/1"),
    environment: () => parseEnvironment(strings(unlessGone(() => read(pid, "environ")) ?? "")),
  }));
}

/** Each thread keeps its own list. */
function children(pid: number): number[] {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads.flatMap((id) => unlessGone(() => read(pid, `task/${id}/children`).match(/\d+/g)) ?? []).map(Number);
}

function stat(pid: number): { state: string; group: number; foregroundGroup: number; start: string } {
  const text = read(pid, "stat");
  // The name before these fields may hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return {
    state: `${fields[0]}`,
    group: Number(fields[2]),
    foregroundGroup: Number(fields[5]),
    start: `${fields[19]}`,
  };
}

function read(pid: number, name: string): string {
  return readFileSync(`/proc/${pid}/${name}`, "utf8");
}

/** A rewritten process title is padded with NULs. */
function strings(text: string): string[] {
  const parts = text.split("\0");
  return parts.slice(0, parts.findLastIndex(Boolean) + 1);
}

export function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
