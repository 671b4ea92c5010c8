// A transcript read from its end, as the desk shows it. Gemini also takes out of its list whatever the model is no
// longer sent: cancelled turns, notices, and all that was compressed. Those removals are passed over.
import { type Line, lineAt, linesBackward, linesForward, MAX_KEPT_BYTES } from "../../files/json-lines.ts";
import { asFields, asString, asStrings } from "../../files/values.ts";
import type { Conversation, RecordedMessage } from "../record.ts";
import { leavesTurnOpen, type Said, SUMMARY_THANKS, saidIn } from "./rows.ts";
import { type Change, changeIn } from "./transcript.ts";

/** The offset of a row's first version, and a place in that row. A cursor adds what is `Dropped`. */
const POSITION = /^(\d{1,15})\.(\d{1,6})(?:\.(\d{1,3})\.(.*))?$/;
const COMPRESSED: Said = { role: "notice", text: "Chat history compressed" };
/** A summary is added to a conversation that has ended, so it is among the last lines. */
const TAIL_LINES = 6;

/** What later lines have done to the rows before a place. */
interface Dropped {
  /** A compression copies the last prompts. If some of the copies were rewound, so were as many of the originals. */
  prompts: number;
  /** The id of the newest row that a checkpoint has replaced, at which the walk ends. */
  floor: string;
}

interface Step {
  /** A row's first version, or the patch that ended a compression. */
  line: Line;
  /** The row's newest version. */
  newest?: Line;
  dropped: Dropped;
}

export function conversationIn(path: string, id: string): Conversation {
  return {
    id,
    title: () => summaryIn(path),
    messages: (cursor) => messagesFrom(path, cursor),
    whole(messageId) {
      const { line, index = 0 } = positionOf(path, messageId) ?? {};
      const [step] = line ? steps(path, line.end) : [];
      if (!step || step.line.start !== line?.start) return undefined;
      const said = saidAt(path, step, MAX_KEPT_BYTES)[index];
      return said && { ...toMessage(said, step, index), ...said.details?.() };
    },
  };
}

/** Whether the last thing written, from `since` on, was part of a turn that has not ended. */
export function isMidTurn(path: string, since: number): boolean {
  for (const line of tailOf(path)) {
    const change = changeIn(line);
    if (change.type === "stamp" || change.type === "other") continue;
    return change.type === "row" && change.time >= since && leavesTurnOpen(line.parse() ?? {});
  }
  return false;
}

function summaryIn(path: string): string | undefined {
  const summaries = tailOf(path).filter((line) => changeIn(line).type === "other");
  return summaries.map((line) => asString(asFields(line.parse()?.$set).summary)).find(Boolean);
}

function tailOf(path: string): Line[] {
  const lines: Line[] = [];
  for (const line of linesBackward(path)) if (lines.push(line) === TAIL_LINES) break;
  return lines;
}

function* messagesFrom(path: string, cursor?: string): Generator<RecordedMessage> {
  const from = cursor === undefined ? undefined : positionOf(path, cursor);
  if (cursor !== undefined && !from) return;
  for (const step of steps(path, from?.line.end, from?.dropped)) {
    const messages = saidAt(path, step).map((said, index) => toMessage(said, step, index));
    yield* messages.slice(0, step.line.start === from?.line.start ? from.index + 1 : undefined).reverse();
  }
}

function positionOf(path: string, text: string): { line: Line; index: number; dropped: Dropped } | undefined {
  const [, start, index, prompts = 0, floor = ""] = POSITION.exec(text) ?? [];
  const line = start === undefined ? undefined : lineAt(path, Number(start));
  const dropped = { prompts: Number(prompts), floor };
  const type = line && changeIn(line).type;
  // Only a compression has prompts to drop. A made-up count could pass over the whole file.
  const isGenuine = type === "patch" || (type === "row" && dropped.prompts === 0);
  return line && isGenuine ? { line, index: Number(index), dropped } : undefined;
}

function toMessage({ details: _, ...said }: Said, { line, dropped }: Step, index: number): RecordedMessage {
  const id = `${line.start}.${index}`;
  return { ...said, id, cursor: `${id}.${dropped.prompts}.${dropped.floor}` };
}

function saidAt(path: string, { line, newest = line }: Step, maxStringBytes?: number): Said[] {
  if (changeIn(line).type === "patch") return [{ ...COMPRESSED, time: stampAfter(path, line) }];
  const said = saidIn(newest.parse(maxStringBytes) ?? line.parse(maxStringBytes) ?? {});
  if (!said.some(({ state }) => state === "running") || !isAbandoned(path, newest)) return said;
  return said.map((one) => (one.state === "running" ? { ...one, state: "failed" } : one));
}

function stampAfter(path: string, { end }: Line): number | undefined {
  const next = lineAt(path, end);
  const change = next && changeIn(next);
  return change?.type === "stamp" ? change.time : undefined;
}

/** A call is left as scheduled if Gemini is killed while it runs. */
function isAbandoned(path: string, { end }: Line): boolean {
  for (const line of linesForward(path, end)) {
    const change = changeIn(line);
    if (change.type === "reopen" || (change.type === "row" && change.author === "user")) return true;
  }
  return false;
}

/** Each row once, where its first version stands. Only the model's have several, with nothing but notices between. */
function* steps(path: string, end?: number, dropped?: Dropped): Generator<Step> {
  let held: (Step & { id: string }) | undefined;
  let notices: Step[] = [];
  let isFirstOfModel = end !== undefined;
  for (const step of liveLines(path, end, dropped)) {
    const change = changeIn(step.line);
    const { id = "", author = "" } = change.type === "row" ? change : {};
    if (held && id === held.id) {
      yield* notices.splice(0);
      held = { ...held, line: step.line };
    } else if (held && author !== "user" && author !== "gemini") notices.push(step);
    else {
      if (held) yield held;
      yield* notices;
      [held, notices] = [undefined, []];
      if (author !== "gemini") yield step;
      else held = { ...step, id, newest: isFirstOfModel ? newestVersion(path, step.line, id) : step.line };
      if (author === "gemini" || author === "user") isFirstOfModel = false;
    }
  }
  if (held) yield held;
  yield* notices;
}

/** For a walk that begins before it. */
function newestVersion(path: string, first: Line, id: string): Line {
  let newest = first;
  for (const line of linesForward(path, first.end)) {
    const change = changeIn(line);
    if (change.type !== "row") continue;
    if (change.id === id) newest = line;
    else if (change.author === "user" || change.author === "gemini") break;
  }
  return newest;
}

/** Every version of every row, newest first, less what was rewound or replaced and the copies that a patch brings. */
function* liveLines(path: string, end?: number, dropped?: Dropped): Generator<Step> {
  let later: Change = { type: "other" };
  /** The patch that comes next, with no message between, and whether there is a stamp. */
  let patch: { line: Line; isStamped?: boolean } | undefined;
  let rewoundTo: string | undefined;
  let { prompts, floor } = dropped ?? { prompts: 0, floor: "" };

  for (const line of linesBackward(path, end)) {
    const change = changeIn(line);
    // Gemini also rewinds by itself, after a cancelled or failed request, and then writes a stamp.
    if (change.type === "rewind" && later.type !== "stamp") rewoundTo ??= change.id;
    if (change.type === "patch") patch = { line };
    else if (change.type === "stamp" && patch) patch.isStamped = true;
    else if (change.type === "reopen" || change.type === "rewind") patch = undefined;
    later = change;
    if (change.type !== "row") continue;
    if (change.id === floor) return;

    const isCopy = patch && !patch.isStamped && change.hasParts;
    const isPrompt = (): boolean => change.author === "user" && saidIn(line.parse() ?? {})[0]?.role === "user";
    if (rewoundTo) {
      if (isCopy && isPrompt()) prompts++;
      if (change.id === rewoundTo) [rewoundTo, prompts] = [undefined, isCopy ? prompts : 0];
    } else if (patch && isCopy) {
      if (change.author === "gemini" && line.bytes.includes(SUMMARY_THANKS))
        yield { line: patch.line, dropped: { prompts, floor } };
    } else if (prompts > 0) {
      if (isPrompt()) prompts--;
    } else {
      // A checkpoint is loaded by recording its messages anew, and then removing all the others.
      if (patch && change.author === "gemini" && change.hasParts) floor = lastRemovedBy(patch.line) ?? floor;
      yield { line, dropped: { prompts, floor } };
    }
    if (!isCopy) patch = undefined;
  }
}

/** Undefined for a patch that also updates rows, as the one that loads a checkpoint never does. */
function lastRemovedBy(patch: Line): string | undefined {
  const { updates, removeIds } = asFields(patch.parse()?.$patch);
  return updates ? undefined : asStrings(removeIds).at(-1);
}
