// Ends an idle agent, and starts it again in its pane with its conversation.

import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { RestartReply } from "../../shared/starting.ts";
import { cannotRestart, lastingArgs } from "../kinds/launcher.ts";
import type { AgentRecord } from "../kinds/record.ts";
import { type Job, jobIn, scriptFor } from "../panes/job.ts";
import { type Container, type Pane, type Panes, screenOf } from "../panes/pane.ts";
import { type RecordQuery, recordedState, recordOf, withRecord } from "../panes/status.ts";
import { diskTask } from "../system/disk-threads.ts";
import { quoted } from "../system/login-shell.ts";
import type { ProcessStatus } from "../system/processes/process.ts";
import { temporaryFile } from "../system/state.ts";
import { type Arrival, awaitAgent, POLL_MS } from "./arrival.ts";
import { modeSwitch } from "./mode.ts";
import { refusalFor, refusalForRecord, requireKind } from "./refusals.ts";
import { revealDraft } from "./submit.ts";
import { GuardedTerminal, type Typing } from "./terminal.ts";
import { screenReply } from "./view.ts";

/** Within a run's deadline. */
const RESTART_MS = 26_000;
const EXIT_MS = 6_000;
const SHELL_MS = 3_000;

interface Plan {
  container: Container;
  job: Job;
  args: string[];
  /** Absent if nothing has been said yet. */
  resumeId?: string;
}

export function restart(terminal: GuardedTerminal, panes: Panes): Typing<RestartReply> {
  const { pane } = terminal;
  const { launcher } = requireKind(pane);
  const deadline = Date.now() + RESTART_MS;

  async function plan(): Promise<Plan> {
    const { screen, reading } = await terminal.look();
    const recorded = await recordedState(...recordOf(pane, screen), {});
    // Work in the background would end with it.
    const status = recorded.status === "background" ? "working" : recorded.status;
    const refusal = refusalFor(reading, false) ?? refusalForRecord({ status }, false);
    if (refusal) throw refusal;

    const { container } = pane;
    if (!launcher?.resuming) throw cannotRestart("slashwire cannot resume this agent's conversations.");
    if (!container) throw cannotRestart("Its process cannot be seen.");
    const { resumeId, doubt } = await resumePoint(...recordOf(pane, screen));
    if (doubt) throw cannotRestart(doubt);
    const job = await jobIn(pane, container, launcher.command);
    const resuming = resumeId === undefined ? [] : launcher.resuming.argsFor(resumeId);
    return {
      container,
      job,
      resumeId,
      args: [...resuming, ...lastingArgs(launcher.resuming, job.args, job.areArgsExact)],
    };
  }

  async function type(): Promise<RestartReply> {
    await revealDraft(terminal);
    const planned = await plan();
    const { reading } = await terminal.latest();
    const script = temporaryFile("restarts", scriptFor(planned.job, planned.args));
    try {
      await relaunch(terminal, planned, ["/usr/bin/env", "-i", "/bin/sh", script.path]);
      const arrival = await awaitReturn(planned, script.exists);
      return {
        ...(await inMode(arrival, reading.state === "composer" ? reading.mode : undefined)),
        instance: arrival.pane.instance,
      };
    } finally {
      script.remove();
    }
  }

  /** A question, such as whether to trust the folder, may come before the conversation does. */
  async function awaitReturn({ container, job, resumeId }: Plan, isUnread: () => boolean): Promise<Arrival> {
    const oldPids = job.processes.map(({ pid }) => pid);
    const isExpected = ({ kind, process }: Pane): boolean => kind === pane.kind && !oldPids.includes(process?.pid ?? 0);
    let lastBusyAt = Date.now();
    async function hasEnded(): Promise<boolean> {
      // A shell with a slow profile has the terminal long before it reads the line.
      if (!job.shell || isUnread() || !(await hasTerminal(container, job.shell))) lastBusyAt = Date.now();
      return Date.now() - lastBusyAt > SHELL_MS;
    }
    for (;;) {
      const arrival = await awaitAgent(panes, container, { isExpected, hasEnded, deadline });
      if (resumeId === undefined || arrival.screen.status === "blocked") return arrival;
      if ((await resumePoint(...recordOf(arrival.pane, await screenOf(arrival.pane)))).resumeId === resumeId)
        return arrival;
      if (Date.now() > deadline)
        throw new ApiError("deadline", "The agent is back, but does not show its conversation yet.");
      await pause(POLL_MS);
    }
  }

  return { check: plan, type };
}

/** Runs `command` in place of the job, if a fresh look still shows an idle agent with an empty composer. */
async function relaunch(terminal: GuardedTerminal, { container, job }: Plan, command: string[]): Promise<void> {
  const { shell, processes } = job;
  await terminal.look();
  await terminal.act(
    ({ reading }) => {
      const refusal = refusalFor(reading, false);
      if (refusal) throw refusal;
      return true;
    },
    // Its launchers end with it.
    async () => (shell ? void process.kill(processes.at(-1)?.pid as number, "SIGTERM") : container.replace?.(command)),
  );

  const living = async (): Promise<ProcessStatus[]> => {
    const now = await Promise.all(processes.map(({ pid }) => container.processes.status(pid)));
    return processes.filter(({ start }, at) => now[at]?.start === start && now[at].running);
  };
  if (!(await until(async () => (await living()).length === 0, EXIT_MS))) {
    for (const { pid } of await living()) process.kill(pid, "SIGKILL");
  }
  if (!shell) return;
  if (!(await until(() => hasTerminal(container, shell), SHELL_MS))) {
    throw new ApiError("start_failed", "The agent has ended, but its shell went on to something else. Start it again.");
  }
  // The space keeps the line out of most shells' history.
  await container.enter(` ${command.map(quoted).join(" ")}`);
}

async function hasTerminal({ processes }: Container, shell: number): Promise<boolean> {
  const status = await processes.status(shell);
  return status?.running === true && status.group === status.foregroundGroup;
}

/** Twice in a row, since a shell also has the terminal for a moment between two commands. */
async function until(isSo: () => Promise<boolean>, limitMs: number): Promise<boolean> {
  const deadline = Date.now() + limitMs;
  for (let wasSo = false; ; await pause(POLL_MS)) {
    const now = await isSo();
    if (now ? wasSo : Date.now() > deadline) return now;
    wasSo = now;
  }
}

/** Its arguments may put it in a freer mode than the one that it had been switched to. The reply tells if that stays. */
async function inMode({ pane, screen }: Arrival, mode: string | undefined): Promise<Arrival["screen"]> {
  if (mode === undefined || screen.mode === undefined || screen.mode === mode) return screen;
  const terminal = new GuardedTerminal(pane);
  return modeSwitch(terminal, { pane: pane.id, mode })
    .type()
    .catch(async () => screenReply(pane, await terminal.look()));
}

const resumePoint = diskTask("resumePoint", (query: RecordQuery) =>
  withRecord(query, ({ conversation, doubt }: AgentRecord): { resumeId?: string; doubt?: string } => {
    if (!conversation) return { doubt };
    const resumeId = conversation.resumeId ? conversation.resumeId() : conversation.id;
    if (resumeId === undefined) return { doubt: "Resuming would not lead back to what it shows." };
    // An agent cannot resume a conversation that holds only its own commands and notices.
    for (const { role, command } of conversation.messages()) if (role !== "notice" && !command) return { resumeId };
    return {};
  }),
);
