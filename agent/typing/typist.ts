import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { Entry, Runnable } from "../kinds/entry.ts";
import type { Tui } from "../kinds/tui.ts";
import { beginsWith, type Echo, findEcho, isLong, shownIn } from "../screen/echo.ts";
import type { Composer, Reading } from "../screen/reading.ts";
import { busyRefusal, refusalFor } from "./refusals.ts";
import type { Guard, GuardedTerminal } from "./terminal.ts";

/** How long an agent on a loaded machine may take to show what it was sent. */
const ECHO_MS = 10_000;
const REFUSAL_MS = 1_000;
const RECOGNITION_MS = 5_000;
/** For backspaces to be sent, and again for them to show. */
const ERASE_MS = 4_000;
const BACKSPACES_PER_LOOK = 20;

/** Writes one message into an empty composer, and checks the screen after every step. */
export class Typist {
  readonly #terminal: GuardedTerminal;
  readonly #tui: Tui;
  readonly #deadline: number;
  #pastes: string[] = [];
  #submitted: string[] = [];
  /** The spaces in front of our text, at the last look. */
  #indent = 0;

  constructor(terminal: GuardedTerminal, tui: Tui, deadline: number) {
    this.#terminal = terminal;
    this.#tui = tui;
    this.#deadline = deadline;
  }

  /** False if the agent does not know the name. The composer is then empty again. */
  async writeName(entry: Runnable, patienceMs = RECOGNITION_MS): Promise<boolean> {
    const name = `${entry.trigger ?? "/"}${entry.name}`;
    await this.#write(name);
    // A stray space shows only now, and some agents would take what follows it for prose.
    const indent = this.#indent;
    if (indent > 0 && (await this.#erase(indent))) await this.#write(name);
    if (this.#indent > 0) throw await this.#giveUp(new ApiError("draft_present", "The agent's prompt holds spaces."));
    if (!this.#tui.rulesFor(entry).confirmsName) return true;

    const knows = ({ popup, recognized }: Composer): boolean =>
      recognized === entry.name || isLabelOf(popup, entry.popupTitle ?? entry.name);
    if (knows(await this.#expectOurs(patienceMs, knows))) return true;
    if (await this.#erase()) return false;
    throw await this.#giveUp(new ApiError("pane_not_ready", `The agent does not offer /${entry.name}.`));
  }

  /** Apart from the name, because a long paste is never taken for a command. */
  async writeArguments(entry: Entry, args: string): Promise<void> {
    if (args || !this.#tui.rulesFor(entry).runsFromPopup) await this.#paste(" ");
    if (args) await this.writeText(args);
  }

  /**
   * A space closes the popup for `@file` or `:emoji`, and disarms a last backslash (a newline) and a lone `?` or digit
   * (shortcuts).
   */
  writeText(text: string): Promise<void> {
    return this.#write(text.length === 1 || /[@$/]|^:|\\$/.test(lastWordOf(text)) ? `${text} ` : text);
  }

  /** Presses Enter once, and waits for the agent to take the text. */
  async submit(
    mayQueue: boolean,
    objection?: () => Promise<ApiError | undefined>,
    isRefusedSince?: (time: number) => Promise<boolean>,
  ): Promise<{ time: number; composer: Composer }> {
    if (this.#tui.enterDelayMs) await pause(this.#tui.enterDelayMs);
    const lastWord = lastWordOf(this.#pastes.join("")).replace(/^\//, "");
    const keepsText = ({ popup }: Composer): boolean => popup === undefined || popup === lastWord;
    const isReady: Guard = ({ reading }) =>
      reading.state === "composer" && this.#isOurs(reading) && keepsText(reading) && (mayQueue || !reading.busy);
    const refusal = await objection?.();
    if (refusal) throw await this.#giveUp(refusal);
    let composer: Composer;
    let time: number;
    do {
      composer = await this.#expectOurs(RECOGNITION_MS, keepsText);
      if (!keepsText(composer)) {
        throw await this.#giveUp(new ApiError("pane_not_ready", "Enter would have picked from the agent's popup."));
      }
      if (composer.busy && !mayQueue) throw await this.#giveUp(busyRefusal());
      await this.#requireTime();
      time = Date.now();
    } while (!(await this.#terminal.press(this.#terminal.keys.submit, isReady)));

    const leaves = async (limitMs: number): Promise<boolean> =>
      !this.#isUnsent((await this.#terminal.watch(limitMs, (view) => !this.#isUnsent(view.reading))).reading);
    // Text that is turned down and put back at once looks as if it had never left.
    if (!((await leaves(REFUSAL_MS)) || (await isRefusedSince?.(time)) || (await leaves(ECHO_MS - REFUSAL_MS)))) {
      // An agent that was only stuck takes the Enter before the backspaces, so an empty composer proves nothing.
      await this.#erase();
      throw new ApiError(
        "pane_not_ready",
        "The agent did not take the text on Enter, but may yet run it. Look at its screen.",
      );
    }
    [this.#submitted, this.#pastes] = [this.#pastes, []];
    return { time, composer };
  }

  /** An agent that turns text down may put it back in the composer, where it would block the next. */
  async removeReturned(): Promise<void> {
    this.#pastes = this.#submitted;
    if (this.#isOurs((await this.#terminal.settled()).reading)) await this.#erase();
  }

  async #write(text: string): Promise<void> {
    for (const paste of pastesOf(text, this.#tui)) await this.#paste(paste);
  }

  async #requireTime(): Promise<void> {
    if (Date.now() <= this.#deadline) return;
    throw await this.#giveUp(new ApiError("pane_not_ready", "The agent is answering too slowly."));
  }

  async #paste(text: string): Promise<void> {
    while (!(await this.#terminal.paste(text, ({ reading }) => this.#isOurs(reading)))) {
      await this.#expectOurs(ECHO_MS);
      await this.#requireTime();
    }
    this.#pastes.push(text);
    const { lines } = await this.#expectOurs(ECHO_MS);
    this.#indent = lines[0]?.search(/\S/) ?? 0;
    await this.#requireTime();
  }

  /** Waits for a composer that holds our text alone and `isReady`. Throws unless it ends up with the text at least. */
  async #expectOurs(limitMs: number, isReady = (_: Composer): boolean => true): Promise<Composer> {
    const patienceMs = Math.min(limitMs, this.#deadline - Date.now());
    const { reading } = await this.#terminal.watch(patienceMs, ({ reading }) =>
      reading.state === "composer" ? this.#isOurs(reading) && isReady(reading) : reading.state !== "unrecognized",
    );
    if (reading.state === "composer" && this.#isOurs(reading)) return reading;

    // The paste may yet arrive, at an agent that is stuck for now, so nothing can be said to be removed.
    if (this.#isOurs(reading, this.#pastes.slice(0, -1)) || reading.state === "unrecognized") {
      this.#pastes.pop();
      await this.#erase();
      throw new ApiError("pane_not_ready", "The agent does not show what was pasted. Look at its screen.");
    }
    const refusal =
      refusalFor(reading, true) ?? new ApiError("pane_not_ready", "The text has left the agent's prompt.");
    throw await this.#giveUp(refusal);
  }

  #echoIn(reading: Reading, pastes = this.#pastes): Echo | undefined {
    return reading.state === "composer" ? findEcho(reading, pastes, this.#tui.foldMarker) : undefined;
  }

  #isOurs(reading: Reading, pastes = this.#pastes): boolean {
    return this.#echoIn(reading, pastes)?.before === "";
  }

  /** A popup that the screen's reader does not know may have spent the Enter on completing the last word. */
  #isUnsent(reading: Reading): boolean {
    const text = this.#pastes.join("").trimEnd();
    const stem = text.slice(0, -lastWordOf(text).length);
    return this.#isOurs(reading) || (reading.state === "composer" && beginsWith(reading, stem));
  }

  async #giveUp({ code, message }: ApiError): Promise<ApiError> {
    if (!this.#terminal.hasTyped) return new ApiError(code, message);
    const isErased = await this.#erase();
    return new ApiError(
      code,
      `${message} ${isErased ? "The text was removed again." : "The text may still be there."}`,
    );
  }

  /** Backspaces over our text, if nobody has typed after or into it. Whatever stands before it is kept. */
  async #erase(indent = 0): Promise<boolean> {
    const echo = this.#echoIn((await this.#terminal.look()).reading);
    if (!echo) return false;

    // Agents differ in how much one backspace removes. Next to a draft, too few are better than too many.
    const presses = echo.before
      ? echo.folds + Array.from(new Intl.Segmenter().segment(echo.literal)).length
      : echo.folds * 2 + echo.literal.replaceAll("\t", "    ").length + indent + 1;
    const isErased = (now: Reading): boolean => now.state === "composer" && shownIn(now) === echo.before;
    const hasMore: Guard = ({ reading }) => reading.state === "composer" && !isErased(reading);
    const deadline = Date.now() + ERASE_MS;
    for (let left = presses; left > 0; left -= BACKSPACES_PER_LOOK) {
      const isPressed = await this.#terminal.press("backspace", hasMore, Math.min(left, BACKSPACES_PER_LOOK));
      if (!isPressed || Date.now() > deadline) break;
    }
    this.#pastes = [];
    return isErased((await this.#terminal.watch(ERASE_MS, (view) => isErased(view.reading))).reading);
  }
}

function pastesOf(text: string, { cutPastesAt, foldLength = 0 }: Tui): string[] {
  const parts = cutPastesAt ? text.split(cutPastesAt) : [text];
  if (parts.length > 1) return parts;
  // Folded text cannot scroll out of sight, and one backspace removes it.
  if (isLong(text) && /\s\S/.test(text)) return [text.padEnd(foldLength)];
  // A paste that names a file is turned into an attachment. Two halves of the name are not.
  return text.split(/(?<=\w)(?=\w["']? ?$)/);
}

/** A popup cuts a long title short. */
function isLabelOf(label: string | undefined, title: string): boolean {
  const start = /^(.+?)(\.{3}|…)$/.exec(label ?? "")?.[1];
  return label === title || (start !== undefined && title.startsWith(start));
}

function lastWordOf(text: string): string {
  return text.trimEnd().split(/\s/).at(-1) ?? "";
}
