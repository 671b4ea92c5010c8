// A pane's one status: from what its agent has recorded first, and from its screen second.
import { ApiError } from "../../shared/errors.ts";
import type { PaneStatus } from "../../shared/listing.ts";
import type { AgentRecord, RunningAgent } from "../kinds/record.ts";
import { findKind } from "../kinds/registry.ts";
import { textOf } from "../screen/frame.ts";
import type { Reading, Screen } from "../screen/reading.ts";
import { parseRows } from "../screen/rows.ts";
import { type DiskOptions, diskTask, GLANCE_MS } from "../system/disk-threads.ts";
import { log } from "../system/log.ts";
import type { Pane } from "./pane.ts";

export interface RecordedState extends Pick<AgentRecord, "status" | "blockedAt" | "obstacle" | "cwd"> {
  title?: string;
  version?: string;
  /** If the newest message is the model's: its time. Only watching reads it. */
  answeredAt?: number;
}

/** What a disk thread needs to find a pane's record. */
export interface RecordQuery extends RunningAgent {
  kind: string;
}

interface Extras {
  withTitle?: boolean;
  withVersion?: boolean;
}

export function statusOf({ reported }: Pane, { status: recorded }: RecordedState, reading: Reading): PaneStatus {
  // No record knows of every menu.
  if (reading.state === "dialog") return "blocked";
  const isElsewhere = recorded === "idle" && reading.state !== "composer";
  const status = recorded === "background" ? "working" : ((isElsewhere ? undefined : recorded) ?? shownStatus(reading));
  if (status === "unknown" || (status === "idle" && reported?.status === "done")) return reported?.status ?? status;
  return status;
}

export function shownStatus(reading: Reading): PaneStatus {
  if (reading.state === "composer") return reading.busy ? "working" : "idle";
  return reading.state === "dialog" ? "blocked" : "unknown";
}

export function readingOf(kind: string, screen: Screen, rows = parseRows(screen.ansi)): Reading {
  return findKind(kind)?.tui.read(rows, screen) ?? { state: "unrecognized" };
}

/** The first two arguments of a disk task that reads the pane's record. */
export function recordOf(pane: Pane, { ansi, title }: Screen): [DiskOptions, RecordQuery] {
  const { id, kind, launch, process, reported } = pane;
  const screen = textOf(parseRows(ansi));
  return [{ queue: `record ${id}` }, { kind, launch, process, title, screen, reportedSession: reported?.session }];
}

/** On a disk thread. A record that cannot be read is a doubt, and no failure of the request. */
export async function withRecord<Result>(query: RecordQuery, use: (record: AgentRecord) => Result): Promise<Result> {
  let record: AgentRecord | undefined;
  try {
    record = await findKind(query.kind)?.record?.open(query);
    return use(record ?? { doubt: `slashwire cannot read the conversations of ${query.kind}.` });
  } catch (error) {
    if (error instanceof ApiError) throw error;
    // The message could quote the conversation, so the log gets only the type.
    log("record_unreadable", { kind: query.kind, error: error instanceof Error ? error.name : typeof error });
    return use({ doubt: "The agent's record could not be read." });
  } finally {
    record?.close?.();
  }
}

export const recordedState = diskTask("state", (query: RecordQuery, { withTitle, withVersion }: Extras) =>
  withRecord(
    query,
    ({ status, blockedAt, obstacle, cwd, conversation, version }): RecordedState => ({
      status,
      blockedAt,
      obstacle,
      cwd,
      title: withTitle ? conversation?.title?.() : undefined,
      version: withVersion ? version?.() : undefined,
    }),
  ),
);

/** For a reply that can do without the record if the disk is slow. */
export function glanceAtRecord(pane: Pane, screen: Screen, extras: Extras = {}): Promise<RecordedState> {
  const [disk, query] = recordOf(pane, screen);
  return recordedState({ ...disk, patienceMs: GLANCE_MS }, query, extras).catch(() => ({}));
}
