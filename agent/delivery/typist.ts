import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { Entry } from "../kinds/kind.ts";
import type { Pane } from "../panes/pane.ts";
import { type Echo, findEcho, isLong, shownIn } from "./echo.ts";
import type { Keyboard } from "./keyboard.ts";
import { busyRefusal, refusalFor } from "./refusals.ts";
import type { Composer, Reading, Tui } from "./tui.ts";
import { look, watch } from "./view.ts";

/** How long an agent on a loaded machine may take to show what it was sent. */
const ECHO_MS = 5_000;
const RECOGNITION_MS = 3_000;
const BACKSPACES_PER_LOOK = 20;

/** Writes one message into an empty composer, and checks the screen after every step. */
export class Typist {
  readonly #pane: Pane;
  readonly #tui: Tui;
  readonly #keyboard: Keyboard;
  readonly #deadline: number;
  #pastes: string[] = [];

  constructor(pane: Pane, tui: Tui, keyboard: Keyboard, deadline: number) {
    this.#pane = pane;
    this.#tui = tui;
    this.#keyboard = keyboard;
    this.#deadline = deadline;
  }

  /** False if the agent does not know the name. The composer is then empty again. */
  async writeName(entry: Entry, patienceMs = RECOGNITION_MS): Promise<boolean> {
    await this.#write(`${entry.trigger ?? "/"}${entry.name}`);
    if (!this.#tui.mannerOf(entry).confirmsName) return true;

    const knows = ({ popup, recognized }: Composer): boolean => [popup, recognized].includes(entry.name);
    if (knows(await this.#expectOurs(patienceMs, knows))) return true;
    if (await this.#erase()) return false;
    throw await this.#giveUp(new ApiError("pane_not_ready", `The agent does not offer /${entry.name}.`));
  }

  /** Apart from the name, because a long paste is never taken for a command. */
  async writeArguments(entry: Entry, args: string): Promise<void> {
    if (args || !this.#tui.mannerOf(entry).runsFromPopup) await this.#paste(" ");
    if (args) await this.writeText(args);
  }

  /** A space closes the popup for `@file`, and disarms a last backslash (a newline) and a lone `?` or digit (shortcuts). */
  writeText(text: string): Promise<void> {
    return this.#write(text.length === 1 || /[@$/]|\\$/.test(lastWordOf(text)) ? `${text} ` : text);
  }

  /** Presses Enter once, and waits for the agent to take the text. */
  async submit(isQueued: boolean): Promise<void> {
    if (this.#tui.enterDelayMs) await pause(this.#tui.enterDelayMs);
    const lastWord = lastWordOf(this.#pastes.join("")).replace(/^\//, "");
    const keepsText = ({ popup }: Composer): boolean => popup === undefined || popup === lastWord;
    const composer = await this.#expectOurs(RECOGNITION_MS, keepsText);
    if (!keepsText(composer)) {
      throw await this.#giveUp(new ApiError("pane_not_ready", "Enter would have picked from the agent's popup."));
    }
    if (composer.busy && !isQueued) throw await this.#giveUp(busyRefusal());
    if (Date.now() > this.#deadline) {
      throw await this.#giveUp(new ApiError("pane_not_ready", "The agent is answering too slowly."));
    }

    await this.#keyboard.press("enter");
    const { reading } = await watch(this.#pane, ECHO_MS, (view) => !this.#isOurs(view.reading));
    if (this.#isOurs(reading)) {
      throw await this.#giveUp(new ApiError("pane_not_ready", "The agent did not take the text on Enter."));
    }
    this.#pastes = [];
  }

  async #write(text: string): Promise<void> {
    // Folded text cannot scroll out of sight, and one backspace removes it.
    if (isLong(text)) return this.#paste(text.padEnd(this.#tui.foldLength ?? 0));
    // A paste that names a file is turned into an attachment. Two halves of the name are not.
    const cut = text.search(/(?<=\w)\w ?$/);
    for (const part of cut < 0 ? [text] : [text.slice(0, cut), text.slice(cut)]) await this.#paste(part);
  }

  async #paste(text: string): Promise<void> {
    await this.#keyboard.paste(text);
    this.#pastes.push(text);
    await this.#expectOurs(ECHO_MS);
  }

  /** Waits for a composer that holds our text alone and `isReady`. Throws unless it ends up with the text at least. */
  async #expectOurs(limitMs: number, isReady = (_: Composer): boolean => true): Promise<Composer> {
    const { reading } = await watch(this.#pane, limitMs, ({ reading }) =>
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

  async #giveUp({ code, message }: ApiError): Promise<ApiError> {
    const isErased = await this.#erase();
    return new ApiError(
      code,
      `${message} ${isErased ? "The text was removed again." : "The text may still be there."}`,
    );
  }

  /** Backspaces over our text, if nobody has typed after or into it. Whatever stands before it is kept. */
  async #erase(): Promise<boolean> {
    const echo = this.#echoIn((await look(this.#pane)).reading);
    if (!echo) return false;

    // Agents differ in how much one backspace removes. Next to a draft, too few are better than too many.
    const presses = echo.before
      ? echo.folds + Array.from(new Intl.Segmenter().segment(echo.literal)).length
      : echo.folds * 2 + echo.literal.replaceAll("\t", "    ").length + 1;
    const isErased = (now: Reading): boolean => now.state === "composer" && shownIn(now) === echo.before;
    const deadline = Date.now() + ECHO_MS;
    for (let pressed = 1; pressed <= presses; pressed++) {
      await this.#keyboard.press("backspace");
      if (pressed % BACKSPACES_PER_LOOK > 0) continue;
      const { reading: now } = await look(this.#pane);
      if (now.state !== "composer" || isErased(now) || Date.now() > deadline) break;
    }
    this.#pastes = [];
    return isErased((await watch(this.#pane, RECOGNITION_MS, (view) => isErased(view.reading))).reading);
  }
}

function lastWordOf(text: string): string {
  return text.trimEnd().split(/\s/).at(-1) ?? "";
}
