// What the running host agent may read. On macOS a service lacks the terminal's access to Documents and the like,
// so `doctor` cannot tell by looking. The agent listens on nothing, so the two leave files for each other.
import { existsSync, readdirSync, rmSync, watchFile } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { messageOf } from "../../../shared/errors.ts";
import { listCommands } from "../../commands/list.ts";
import { DEFAULT_KIND } from "../../kinds/kind.ts";
import type { Panes } from "../../panes/pane.ts";
import { log } from "../../system/log.ts";
import { readJsonFile, statePath, writeJsonFile } from "../../system/state.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

const Question = z.object({ cwd: z.string() });
const Answer = z.object({ denied: z.array(z.string()) });

const SUBJECT = "host agent's access";
const AGENT_POLL_MS = 2_000;
const DOCTOR_POLL_MS = 100;
/** Time for the agent's poll, and for a stalled folder to be given up. */
const PATIENCE_MS = 20_000;

const mailbox = (...names: string[]): string => statePath("doctor", ...names);

export async function checkRunningHost(): Promise<Finding> {
  const [question, answer] = [mailbox(`${process.pid}.question`), mailbox(`${process.pid}.answer`)];
  try {
    rmSync(answer, { force: true });
    writeJsonFile(question, { cwd: process.cwd() });
    const patience = AbortSignal.timeout(PATIENCE_MS);
    while (!existsSync(answer) && !patience.aborted) await sleep(DOCTOR_POLL_MS);
    const { denied } = readJsonFile(answer, Answer) ?? {};
    for (const file of [question, answer]) rmSync(file, { force: true });
    return denied
      ? describe(denied)
      : warn(SUBJECT, "It did not answer.", "Run `slashwire service install` to restart it.");
  } catch (error) {
    return warn(SUBJECT, `It could not be asked. ${messageOf(error)}`, "Make the state folder writable.");
  }
}

function describe(denied: string[]): Finding {
  if (denied.length === 0) return ok(SUBJECT, "It can read the commands of this folder and of each pane.");
  const fix =
    process.platform === "darwin"
      ? `Give ${process.execPath} Full Disk Access, in System Settings > Privacy & Security, and run \`slashwire service install\`.`
      : "Let your user read them. If it already can, run `slashwire service install` to restart the agent.";
  return fail(SUBJECT, `It is denied ${denied.join(", ")}, so commands there are missing.`, fix);
}

/** The host agent's side. */
export function answerDoctors(panes: Panes): void {
  async function answerAll(): Promise<void> {
    for (const name of existsSync(mailbox()) ? readdirSync(mailbox()) : []) {
      const question = name.endsWith(".question") && readJsonFile(mailbox(name), Question);
      if (!question) continue;
      rmSync(mailbox(name), { force: true });
      writeJsonFile(mailbox(name.replace("question", "answer")), { denied: await deniedPaths(panes, question.cwd) });
    }
  }
  const look = (): Promise<void> => answerAll().catch((error) => log("doctor_failed", { reason: messageOf(error) }));
  watchFile(mailbox(), { interval: AGENT_POLL_MS, persistent: false }, look);
  void look();
}

/** A pane that has closed or a folder that has stalled is for the other checks to report. */
async function deniedPaths(panes: Panes, cwd: string): Promise<string[]> {
  const here = { id: "doctor", kind: DEFAULT_KIND, launch: { cwd, args: [], env: {} } };
  const places = [Promise.resolve(here), ...(await panes.list()).map(({ pane }) => panes.find(pane, "list"))];
  const listings = await Promise.allSettled(
    places.map(async (place) => {
      const { id, kind, launch } = await place;
      return listCommands("explained", { pane: id, kind, launch, surface: "runner" });
    }),
  );
  return [...new Set(listings.flatMap((listing) => (listing.status === "fulfilled" && listing.value.denied) || []))];
}
