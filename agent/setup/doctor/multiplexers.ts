// The state of each multiplexer, for `slashwire doctor`.
import { messageOf } from "../../../shared/errors.ts";
import { MULTIPLEXERS } from "../../panes/index.ts";
import { type Machine, type Multiplexer, type Session, SessionStopped, thisMachine } from "../../panes/multiplexer.ts";
import { isOlder, ProgramMissing, runProgram, versionIn } from "../../system/programs.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

export interface MultiplexerState {
  name: string;
  /** Its program is on the PATH, or one of its sessions is running. Not being installed is no problem. */
  installed: boolean;
  /** The program's, which a server started before an upgrade does not share. */
  version?: string;
  running: { session: string; version: string }[];
  problems: { problem: string; fix: string }[];
}

type Findings = Pick<MultiplexerState, "running" | "problems">;

export function checkMultiplexers(options: Partial<Machine> = {}): Promise<MultiplexerState[]> {
  const machine = thisMachine(options);
  return Promise.all(MULTIPLEXERS.map((multiplexer) => check(multiplexer, machine)));
}

async function check(multiplexer: Multiplexer, machine: Machine): Promise<MultiplexerState> {
  const [program, findings] = await Promise.all([
    runProgram(multiplexer.versionCommand, machine.env).catch(() => undefined),
    Promise.all(multiplexer.sessions(machine).map((session) => checkSession(multiplexer, session))),
  ]);
  const running = findings.flatMap((each) => each.running);
  return {
    name: multiplexer.name,
    installed: program !== undefined || running.length > 0,
    version: versionIn(program?.stdout ?? ""),
    running,
    problems: findings.flatMap((each) => each.problems),
  };
}

async function checkSession({ name, oldestVersion }: Multiplexer, session: Session): Promise<Findings> {
  const subject = `The ${name} session "${session.name}"`;
  try {
    // A stuck Herdr still tells its version, so only a listing shows that the session works.
    const [version] = await Promise.all([session.version(), session.list()]);
    const tooOld = {
      problem: `${subject} runs version ${version}, which is too old to type through.`,
      fix: `Upgrade ${name} to ${oldestVersion} or later, and restart the session.`,
    };
    return { running: [{ session: session.name, version }], problems: isOlder(version, oldestVersion) ? [tooOld] : [] };
  } catch (error) {
    if (error instanceof SessionStopped) return { running: [], problems: [] };
    const fix = error instanceof ProgramMissing ? "Install it, or add its folder to the PATH." : "Restart the session.";
    return { running: [], problems: [{ problem: `${subject} cannot be read: ${messageOf(error)}`, fix }] };
  }
}

export async function checkPaneSources(): Promise<Finding[]> {
  const states = await checkMultiplexers();
  if (states.some(({ installed, problems }) => installed || problems.length > 0)) return states.flatMap(describe);
  const names = states.map(({ name }) => name).join(" or ");
  return [warn("panes", `Found no ${names}, so there are no panes.`, "Install one, and start your agent inside it.")];
}

function describe({ name, installed, version, running, problems }: MultiplexerState): Finding[] {
  if (problems.length > 0) return problems.map(({ problem, fix }) => fail(name, problem, fix));
  if (!installed) return [ok(name, "Not installed.")];
  const sessions = running.map(({ session }) => session).join(", ") || "none";
  return [ok(name, `Version ${version ?? running[0]?.version}. Running sessions: ${sessions}.`)];
}
