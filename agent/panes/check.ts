// The state of each multiplexer, for `slashwire doctor`.
import { messageOf } from "../../shared/errors.ts";
import { thisMachine } from "./machine.ts";
import { type Machine, type Multiplexer, type Session, SessionStopped } from "./multiplexer.ts";
import { MULTIPLEXERS } from "./registry.ts";
import { ProgramMissing, runProgram } from "./run-program.ts";
import { isOlder, versionIn } from "./versions.ts";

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
