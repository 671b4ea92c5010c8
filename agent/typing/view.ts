// One look at a pane, and all that a device is told about it.

import { createHash } from "node:crypto";
import type { Question, ScreenReply } from "../../shared/screen.ts";
import { pendingCall, pendingPlan, rowsOutside } from "../conversation/messages.ts";
import type { Launch } from "../files/launch.ts";
import { findKind } from "../kinds/registry.ts";
import { type Pane, screenOf } from "../panes/pane.ts";
import { glanceAtRecord, readingOf, shownStatus, statusOf } from "../panes/status.ts";
import { hasDraft, shownIn } from "../screen/echo.ts";
import { textOf } from "../screen/frame.ts";
import type { Composer, Reading, Screen, ShownQuestion } from "../screen/reading.ts";
import { parseRows, type Row } from "../screen/rows.ts";
import { textRuns } from "../screen/styled.ts";
import { diskTask, GLANCE_MS } from "../system/disk-threads.ts";

const SPINNER_OR_TIMER = /[\u2800-\u28ff]|\(\d+s\)/g;

export interface View {
  screen: Screen;
  reading: Reading;
  /** Its `status` is the screen's alone. */
  reply: ScreenReply;
}

/** What the pane shows, or showed in `view`, with its one status. */
export async function screenReply(pane: Pane, view?: View, isStyled = false): Promise<ScreenReply> {
  const { screen, reading, reply } = view ?? viewOf(pane, await screenOf(pane));
  const mode = reading.state === "composer" ? reading.mode : undefined;
  const shown = reading.state === "dialog" ? reading.question : undefined;
  const [recorded, whole, modes] = await Promise.all([
    glanceAtRecord(pane, screen),
    wholeText(pane, screen, reading),
    mode === undefined ? undefined : modesOf(pane, mode),
  ]);
  const rows = isStyled ? parseRows(screen.ansi).map(textRuns) : undefined;
  return {
    text: reply.text,
    status: statusOf(pane, recorded, reading),
    revision: whole === undefined ? reply.revision : `${reply.revision}.${digest(whole)}`,
    rows,
    question: shown && toQuestion(shown, whole),
    draft: draftIn(reading),
    mode,
    modes,
  };
}

/** Tells one question from another, however it is wrapped and wherever its cursor is. */
export function questionIdentity(reading: Reading): string | undefined {
  const shown = reading.state === "dialog" ? reading.question : undefined;
  return shown && `${shown.title}${shown.text}`.replace(SPINNER_OR_TIMER, "").replace(/\s/g, "");
}

/** The part of a revision that covers the screen. After a dot, another covers what the record added to a question. */
export const screenPart = (revision: string | undefined): string | undefined => revision?.split(".")[0];

/** Two approvals can be drawn alike, and differ only in what the caller was shown from the record. */
export async function asksTheSame(pane: Pane, { screen, reading }: View, revision = ""): Promise<boolean> {
  const seen = revision.split(".")[1];
  return seen === undefined || seen === digest((await wholeText(pane, screen, reading)) ?? "");
}

async function wholeText(pane: Pane, screen: Screen, reading: Reading): Promise<string | undefined> {
  const { call, text = "" } = (reading.state === "dialog" && reading.question) || {};
  return call && (call.isPlan ? pendingPlan(pane, screen) : pendingCall(pane, screen, text));
}

function toQuestion(shown: ShownQuestion, whole: string | undefined): Question {
  const { title, text, call, tickKey } = shown;
  return {
    title,
    text: whole ?? text,
    notes: (whole !== undefined && rowsOutside(whole, text).join("\n")) || undefined,
    incomplete: (call?.isCut && whole === undefined) || undefined,
    multiple: tickKey !== undefined,
    options: shown.options
      .filter(({ isSubmit, isSkipped }) => !isSubmit && !isSkipped)
      .map(({ id, label, description, hasCursor, isTicked = false, text }) => ({
        id,
        label,
        description,
        selected: tickKey ? isTicked : hasCursor,
        takes_text: text !== undefined,
      })),
  };
}

const readModes = diskTask("modes", (kind: string, launch: Launch) => findKind(kind)?.tui.modesOf?.(launch));

export async function modesOf({ id, kind, launch }: Pane, current: string): Promise<string[]> {
  const modes = await readModes({ queue: `keys ${id}`, patienceMs: GLANCE_MS }, kind, launch).catch(() => undefined);
  return [...new Set([...(modes ?? []), current])];
}

/** The composer, also while it takes a shell command. */
export function composerIn(reading: Reading): Composer | undefined {
  if (reading.state === "shell") return reading.composer;
  return reading.state === "composer" ? reading : undefined;
}

export function draftIn(reading: Reading): string | undefined {
  const composer = composerIn(reading);
  if (reading.state === "shell") return `!${composer ? unwrapped(composer).replace(/^\s*!/, "") : ""}`;
  return composer && hasDraft(composer) ? unwrapped(composer) : undefined;
}

/** A row goes on in the next if that one's first word would not have fitted. */
export function unwrapped({ lines, width = Number.POSITIVE_INFINITY }: Pick<Composer, "lines" | "width">): string {
  const rows = lines.map((line) => line.trimEnd());
  const joints = rows.map((row, index) => {
    const word = /^\S+/.exec(rows[index + 1] ?? "")?.[0];
    if (!word || row.length + 1 + word.length <= width) return "\n";
    const lastWord = row.slice(row.lastIndexOf(" ") + 1);
    return row.length >= width && lastWord.length + word.length > width ? "" : " ";
  });
  return rows
    .map((row, index) => row + joints[index])
    .join("")
    .slice(0, -1);
}

export function viewOf({ kind, instance }: Pane, screen: Screen): View {
  const rows = parseRows(screen.ansi);
  const reading = readingOf(kind, screen, rows);
  const revision = digest([instance, ...affectedByKeys(reading)].join("\n"));
  return { screen, reading, reply: { text: textOf(rows), status: shownStatus(reading), revision } };
}

/** What a key could answer or destroy. */
function affectedByKeys(reading: Reading): string[] {
  if (reading.state === "dialog") {
    const selected = reading.question?.options.filter(({ hasCursor }) => hasCursor) ?? [];
    return [...reading.rows.map(fingerprint), ...selected.map(({ id }) => id)];
  }
  if (reading.state === "shell") return [textOf(reading.rows)];
  return reading.state === "composer" && hasDraft(reading) ? [shownIn(reading), `${reading.busy}`] : [];
}

/** Some dialogs show which option is selected by its background alone. */
function fingerprint({ text, cells }: Row): string {
  const highlights = cells.map(({ background, inverse }) => `${background}${inverse ? "!" : ""}`);
  const changes = highlights.flatMap((highlight, at) => (highlight === highlights[at - 1] ? [] : [at, highlight]));
  return `${text.replace(SPINNER_OR_TIMER, "").trimEnd()}\t${changes}`;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
