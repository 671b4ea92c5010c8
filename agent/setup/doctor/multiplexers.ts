// Whether tmux and Herdr are installed, and whether their sessions can be read and typed into.
import { messageOf } from "../../../shared/errors.ts";
import { MULTIPLEXERS } from "../../panes/index.ts";
import { type Machine, type Multiplexer, type Session, SessionStopped, thisMachine } from "../../panes/multiplexer.ts";
import { isOlder, ProgramMissing, runProgram, versionIn } from "../../system/programs.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

/** A session that has not stopped. */
interface CheckedSession {
  name: string;
  version?: string;
  failure?: Finding;
}

export async function checkMultiplexers(options: Partial<Machine> = {}): Promise<Finding[]> {
  const machine = thisMachine(options);
  const findings = await Promise.all(MULTIPLEXERS.map((multiplexer) => checkMultiplexer(multiplexer, machine)));
  if (findings.some(Boolean))
    return MULTIPLEXERS.flatMap(({ name }, index) => findings[index] ?? ok(name, "Not installed."));
  const names = MULTIPLEXERS.map(({ name }) => name).join(" or ");
  return [warn("panes", `Found no ${names}, so there are no panes.`, "Install one, and start your agent inside it.")];
}

/** Undefined if it has neither a program on the PATH nor a session. */
async function checkMultiplexer(multiplexer: Multiplexer, machine: Machine): Promise<Finding[] | undefined> {
  const [program, checked] = await Promise.all([
    runProgram(multiplexer.versionCommand, machine.env).catch(() => undefined),
    Promise.all(multiplexer.sessions(machine).map((session) => checkSession(multiplexer, session))),
  ]);
  const sessions = checked.filter((session) => session !== undefined);
  if (!program && sessions.length === 0) return undefined;

  const failures = sessions.flatMap(({ failure }) => failure ?? []);
  if (failures.length > 0) return failures;
  const version = versionIn(program?.stdout ?? "") ?? sessions[0]?.version;
  const names = sessions.map(({ name }) => name).join(", ") || "none";
  return [ok(multiplexer.name, `Version ${version}. Running sessions: ${names}.`)];
}

async function checkSession(
  { name, oldestVersion }: Multiplexer,
  session: Session,
): Promise<CheckedSession | undefined> {
  const failed = (problem: string, fix: string): CheckedSession => ({
    name: session.name,
    failure: fail(name, `The ${name} session "${session.name}" ${problem}`, fix),
  });
  try {
    // A stuck Herdr still tells its version, so only a listing shows that the session works.
    const [version] = await Promise.all([session.version(), session.list()]);
    if (!isOlder(version, oldestVersion)) return { name: session.name, version };
    return failed(
      `runs version ${version}, which is too old to type through.`,
      `Upgrade ${name} to ${oldestVersion} or later, and restart the session.`,
    );
  } catch (error) {
    if (error instanceof SessionStopped) return undefined;
    const fix = error instanceof ProgramMissing ? "Install it, or add its folder to the PATH." : "Restart the session.";
    return failed(`cannot be read: ${messageOf(error)}`, fix);
  }
}
