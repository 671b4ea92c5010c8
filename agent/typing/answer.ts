// Answering a question: only the options that were asked for, in the dialog that the caller saw.

import { ApiError } from "../../shared/errors.ts";
import type { AnswerRequest, ScreenReply } from "../../shared/screen.ts";
import { vettedAnswer } from "../kinds/hazards.ts";
import { findEcho, hasDraft } from "../screen/echo.ts";
import type { TerminalKey } from "../screen/keys.ts";
import type { ShownOption, ShownQuestion } from "../screen/reading.ts";
import { requireKind } from "./refusals.ts";
import type { GuardedTerminal, Typing } from "./terminal.ts";
import { REACTION_MS } from "./terminal.ts";
import { asksTheSame, screenPart, screenReply, type View } from "./view.ts";

/** Nothing is confirmed after this long, so that the reply still beats its deadline. */
const ANSWERING_MS = 18_000;

type Test = (question: ShownQuestion) => boolean;

export function answer(terminal: GuardedTerminal, request: AnswerRequest): Typing<ScreenReply> {
  const { tui } = requireKind(terminal.pane);
  const text = vettedAnswer(request.text ?? "");
  const deadline = Date.now() + ANSWERING_MS;
  const wanted = new Set(request.options);
  let asked: ShownQuestion;

  const isStillAsked = async (): Promise<boolean> =>
    asksTheSame(terminal.pane, await terminal.latest(), request.revision);

  async function check(): Promise<void> {
    const { reading, reply } = await terminal.look();
    if (reading.state !== "dialog") throw new ApiError("no_dialog", "No question is open.");
    if (reply.revision !== screenPart(request.revision) || !(await isStillAsked())) throw changed();
    if (!reading.question) throw new ApiError("screen_unrecognized", "This dialog's choices cannot be read. Use keys.");
    asked = reading.question;
    requireFitting(asked, wanted, text);
  }

  /** Undefined unless it is still the one that was asked. */
  function questionIn({ reading }: View): ShownQuestion | undefined {
    const question = reading.state === "dialog" ? reading.question : undefined;
    return question && isSameQuestion(question, asked) ? question : undefined;
  }

  const holds = (test: Test) => (view: View) => {
    const question = questionIn(view);
    return question !== undefined && test(question);
  };

  async function current(): Promise<ShownQuestion> {
    const question = questionIn(await terminal.latest());
    if (!question || Date.now() > deadline) throw changed();
    return question;
  }

  /** A key whose effect has not been seen may still be on its way, so nothing may follow it. */
  async function step(key: TerminalKey, before: Test, after: Test): Promise<void> {
    if (!(await terminal.press(key, holds(before)))) throw changed();
    if (!holds(after)(await terminal.watch(REACTION_MS, holds(after)))) throw changed();
  }

  async function moveTo(id: string): Promise<void> {
    for (let question = await current(); !isAt(id)(question); question = await current()) {
      const [previous, next] = question.moveKeys ?? ["up", "down"];
      const from = question.options.findIndex(({ hasCursor }) => hasCursor);
      const to = question.options.findIndex((option) => option.id === id);
      const neighbour = question.options[from + Math.sign(to - from)];
      if (from < 0 || to < 0 || !neighbour) throw changed();
      await step(to < from ? previous : next, isAt(question.options[from]?.id), isAt(neighbour.id));
    }
  }

  const hasText: Test = ({ field }) => field !== undefined && findEcho(field, [text], tui.foldMarker)?.before === "";

  async function fillIn({ id, text: takes }: ShownOption): Promise<void> {
    await moveTo(id);
    const isOpen: Test = (question) => isAt(id)(question) && question.field !== undefined;
    if (takes?.openKey && !isOpen(await current())) await step(takes.openKey, isAt(id), isOpen);
    const { field } = await current();
    if (field && hasDraft(field)) throw new ApiError("draft_present", "That option's field already holds text.");
    // Enter straight after a backslash would only break the line.
    if (!(await terminal.paste(text.replace(/\\$/, "\\ "), holds(isOpen)))) throw changed();
    if (!holds(hasText)(await terminal.watch(REACTION_MS, holds(hasText)))) throw changed();
    const isTicked: Test = ({ field, options }) => !field && options.some((now) => now.id === id && now.isTicked);
    if (takes?.closeKey) await step(takes.closeKey, hasText, isTicked);
  }

  /** Brings the dialog to where one key confirms the answer. Resolves to that key, and what must still hold for it. */
  async function prepare(): Promise<[TerminalKey, Test]> {
    const { options, tickKey } = asked;
    const chosen = options.filter(({ id }) => wanted.has(id));
    const [first] = chosen;
    if (first?.shortcut && !tickKey && !text && !asked.field) {
      const isOffered: Test = ({ options, field }) =>
        !field && options.some((now) => isSame(now, first) && now.shortcut === first.shortcut);
      return [first.shortcut, isOffered];
    }

    const written = text ? chosen.find((option) => option.text) : undefined;
    for (const { id, isTicked = false, isSubmit, isSkipped } of tickKey ? options : []) {
      if (!tickKey || isSubmit || isSkipped || isTicked === wanted.has(id) || id === written?.id) continue;
      await moveTo(id);
      await step(tickKey, isAt(id), (now) =>
        now.options.some((option) => option.id === id && !option.isTicked === isTicked),
      );
    }
    if (written) await fillIn(written);

    const last = options.find(({ isSubmit }) => isSubmit) ?? (tickKey ? written : first);
    if (last) await moveTo(last.id);
    const isReady: Test = (now) =>
      (!last ||
        now.options.some((option) => option.hasCursor && (last.text ? option.id === last.id : isSame(option, last)))) &&
      (!tickKey ||
        now.options.every(
          ({ id, isTicked, isSubmit, isSkipped }) =>
            isSubmit || isSkipped || id === written?.id || !!isTicked === wanted.has(id),
        )) &&
      (last === written && written && !written.text?.closeKey ? hasText(now) : !now.field || !hasDraft(now.field));
    // If the desk moved the cursor where we wanted it, our own key is still to come.
    if (terminal.hasTyped) await terminal.settled();
    return [(await current()).confirmKey ?? "enter", isReady];
  }

  async function type(): Promise<ScreenReply> {
    await check();
    await terminal.outwaitDialog();
    const [key, isReady] = await prepare();
    const { revision } = (await terminal.latest()).reply;
    if (!(await isStillAsked()) || !(await terminal.press(key, holds(isReady)))) throw changed();
    const after = await terminal.watch(REACTION_MS, ({ reply }) => reply.revision !== revision);
    if (after.reply.revision === revision && (await isStillAsked())) {
      throw new ApiError("pane_not_ready", "The question is still on the screen. The agent may yet take the answer.");
    }
    const answeredAt = Date.now();
    await terminal.settled("working");
    await terminal.outwaitDialog(answeredAt);
    return screenReply(terminal.pane, await terminal.latest());
  }

  return { check, type };
}

/** A field that grows pushes the start of a tall approval off the screen. */
function isSameQuestion(now: ShownQuestion, asked: ShownQuestion): boolean {
  if (now.title === asked.title && now.text === asked.text) return true;
  const isPushedUp = now.field !== undefined && now.call?.isCut === true && asked.call !== undefined;
  const rows = `${asked.title}\n${asked.text}`.split("\n").map((row) => row.trim());
  return (
    isPushedUp &&
    rows.join(" ").includes(now.title) &&
    now.text.split("\n").every((row) => !row || rows.includes(row.trim()))
  );
}

const isAt =
  (id: string | undefined): Test =>
  ({ options }) =>
    options.some((option) => option.id === id && option.hasCursor);

const isSame = (a: ShownOption, b: ShownOption): boolean => a.id === b.id && a.label === b.label;

function changed(): ApiError {
  return new ApiError("stale_revision", "The question has changed, so nothing was confirmed. Read the screen again.");
}

function requireFitting({ options, tickKey }: ShownQuestion, wanted: Set<string>, text: string): void {
  const chosen = options.filter(({ id, isSubmit, isSkipped }) => wanted.has(id) && !isSubmit && !isSkipped);
  const refuse = (detail: string): never => {
    throw new ApiError("bad_request", detail);
  };
  if (chosen.length < wanted.size) refuse("options: the question has no option of that id.");
  if (chosen.length > 1 && !tickKey) refuse("options: this question takes one answer.");
  if (text && !chosen.some((option) => option.text)) refuse("text: that option takes no text.");
  if (!text && chosen.some((option) => option.text?.isRequired)) refuse("text: that option needs some.");
}
