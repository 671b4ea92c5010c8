// The command that started a pane's agent, as far as its processes tell, and how it can be given again.
import { resolve } from "node:path";
import { exists } from "../files/disk.ts";
import { cannotRestart } from "../kinds/launcher.ts";
import { diskTask } from "../system/disk-threads.ts";
import { quoted, takesCommands } from "../system/login-shell.ts";
import { isConfined } from "../system/processes/proc.ts";
import type { ProcessDetails, ProcessStatus, ProcessTree } from "../system/processes/process.ts";
import type { Environment } from "../system/programs.ts";
import { recognise } from "./invocation.ts";
import type { Container, Pane } from "./pane.ts";

/** Tells a later restart the command of an agent that overwrites its own. */
const COMMAND_VARIABLE = "SLASHWIRE_COMMAND";
/** A shell cannot export other names, and keeps some for itself. */
const EXPORTABLE = /^(?!(_|BASHOPTS|SHELLOPTS|E?UID|PPID)$)[A-Za-z_]\w*$/;
/** Leaves the other screen, stops mouse and focus reports, and clears what the last process drew. */
const RESET = String.raw`\033[?1049l\033[?1000l\033[?1002l\033[?1003l\033[?1004l\033[H\033[2J`;

export interface Job {
  /** Its own launchers, and then the agent. */
  processes: ProcessStatus[];
  /** The shell that gets the terminal back. Without one, the job is the pane's first process. */
  shell?: number;
  /** The program, or an interpreter with its options and its script. */
  program: string[];
  args: string[];
  areArgsExact: boolean;
  cwd: string;
  /** All of them, secrets too. */
  env: Environment;
}

/** Throws `cannot_restart` unless the job can be started again just as it was, in the same pane. */
export async function jobIn(pane: Pane, container: Container, command: string): Promise<Job> {
  const tree = await container.processes.tree([container.root]);
  const line = lineage(tree, container.root, pane.process?.pid ?? 0);
  const processes = line.filter(({ group }) => group === line.at(-1)?.group);
  const details = processes[0] && tree.details(processes[0].pid);
  if (!processes[0] || !details) throw cannotRestart("Its process cannot be seen.");
  const invocation = recognise(details);
  // The program around it may be a sandbox, which it must not come back without.
  if (invocation?.kind.name !== pane.kind || isConfined(processes[0].pid)) {
    throw cannotRestart("Another program or a script started it.");
  }
  // The option that moved it would not be given again.
  if (tree.details(pane.process?.pid ?? 0)?.cwd !== details.cwd) throw cannotRestart("It has left its first folder.");

  const shell = line.at(-processes.length - 1);
  const shellArgv = shell?.commandLine.split(details.exactArgv ? "\0" : " ").filter(Boolean);
  if (shellArgv ? !takesCommands(shellArgv, command) : !container.replace) {
    throw cannotRestart("No shell would take over its pane when it ends.");
  }
  if (!(await container.takesInput())) throw cannotRestart("Its pane takes no input.");

  const env = details.environment();
  if (!env.PATH) throw cannotRestart("Its variables cannot be read.");
  const argv = invocation.args ? details.argv : overwrittenArgv(details, processes[0], env);
  const args = argv && recognise({ ...details, argv })?.args;
  if (!argv || !args) throw cannotRestart("It has overwritten its arguments, so they cannot be given again.");
  const program = argv.slice(0, argv.length - args.length);
  const { cwd, exactArgv } = details;
  if (program[0]?.includes("=") || !(await isInstalled({ queue: `commands ${pane.id}` }, program, cwd, env.PATH))) {
    throw cannotRestart("Its program or its folder is no longer there.");
  }
  return { processes, shell: shell?.pid, program, args, areArgsExact: exactArgv, cwd, env };
}

/** From `from` down to `pid`. Empty if that is not among its descendants. */
function lineage(tree: ProcessTree, from: number, pid: number): ProcessStatus[] {
  const status = tree.status(from);
  if (!status || from === pid) return status ? [status] : [];
  const below = tree.children(from).flatMap((child) => lineage(tree, child, pid));
  return below.length > 0 ? [status, ...below] : [];
}

/**
 * A title is padded to the length of the arguments that it replaced, which confirms a guess or rules it out.
 * The guesses are the command of the last restart, and the script that a shell left in `_`, with no arguments.
 */
function overwrittenArgv(
  { executable }: ProcessDetails,
  { commandLine }: ProcessStatus,
  env: Environment,
): string[] | undefined {
  const guesses = [env[COMMAND_VARIABLE]?.split("\n") ?? [], ["node", env._ ?? ""], [executable, env._ ?? ""]];
  return guesses.find((argv) => Buffer.byteLength(`${argv.join("\0")}\0`) === Buffer.byteLength(commandLine));
}

const isInstalled = diskTask("installed", (program: string[], cwd: string, path: string): boolean => {
  const [name = "", ...rest] = program;
  const folders = name.includes("/") ? [""] : path.split(":");
  const files = [cwd, ...rest.slice(-1).map((script) => resolve(cwd, script))];
  return files.every(exists) && folders.some((folder) => exists(resolve(cwd, folder, name)));
});

/**
 * A script for `env -i sh` that removes itself, waits for the job's end, and becomes the job with other arguments.
 * The variables are in a file because other users can read a command line, and a shell keeps what is typed.
 */
export function scriptFor({ processes, program, cwd, env }: Job, args: string[]): string {
  const argv = [...program, ...args];
  const variables = Object.entries({ ...env, [COMMAND_VARIABLE]: argv.join("\n") });
  const assignments = (areExportable: boolean): string[] =>
    variables
      .filter(([name]) => EXPORTABLE.test(name) === areExportable)
      .map(([name, value = ""]) => quoted(`${name}=${value}`));
  const isAnyLeft = processes.map(({ pid }) => `kill -0 ${pid}`).join(" || ");
  return `command -p rm -f -- "$0"
for second in 1 2 3 4 5 6 7 8; do { ${isAnyLeft}; } 2>/dev/null && command -p sleep 1; done
command -p stty sane
printf '${RESET}'
cd ${quoted(cwd)} || exit
export ${assignments(true).join(" ")}
exec /usr/bin/env ${[...assignments(false), ...argv.map(quoted)].join(" ")}
`;
}
