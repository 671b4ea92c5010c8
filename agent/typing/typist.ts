import { setTimeout as pause } from "node:timers/promises";
import { ApiError, messageOf } from "../../shared/errors.ts";
import type { Entry, Runnable } from "../kinds/entry.ts";
import type { Tui } from "../kinds/tui.ts";
import { beginsWith, type Echo, findEcho, hasDraft, isLong, outline, shownIn, showsOnly } from "../screen/echo.ts";
import type { TerminalKey } from "../screen/keys.ts";
import type { Menu, MenuItem } from "../screen/menu.ts";
import type { Composer, Reading } from "../screen/reading.ts";
import { parseRows } from "../screen/rows.ts";
import { isHarmless, pastesOf } from "./pastes.ts";
import { busyRefusal, refusalFor } from "./refusals.ts";
import type { Guard, GuardedTerminal } from "./terminal.ts";
import type { View } from "./view.ts";

/** How long an agent on a loaded machine may take to show what it was sent. */
const ECHO_MS = 10_000;
const REFUSAL_MS = 1_000;
const RECOGNITION_MS = 5_000;
/** Not every agent says that its menu has no match. */
const MENU_MS = 2_000;
/** The offer to unfold a paste comes with its marker, or not at all. */
const OFFER_MS = 500;
/** A popup first lists everything, and is narrowed down a moment later. */
const NARROWING_MS = 2_000;
/** Written and removed again, where the text's own start cannot show that the agent reads. */
const PROBE = "ok";
/** For backspaces to be sent, and again for them to show. */
const ERASE_MS = 4_000;
const BACKSPACES_PER_LOOK = 20;
/** A long text is erased in larger steps, so that it is gone in time. */
const LOOKS_PER_ERASING = 10;

/** Writes one message into an empty composer, and checks the screen after every step. After any error, call `withdraw`. */
export class Typist {
  readonly #terminal: GuardedTerminal;
  readonly #tui: Tui;
  readonly #deadline: number;
  #pastes: string[] = [];
  #submitted: string[] = [];
  /** The agent has not shown the last paste, and may be stuck with it for now. */
  #isOwed = false;
  #mayOnlyComplete = false;

  constructor(terminal: GuardedTerminal, tui: Tui, deadline: number) {
    this.#terminal = terminal;
    this.#tui = tui;
    this.#deadline = deadline;
  }

  /** False if the agent does not know the name. The composer is then empty again. */
  async writeName(entry: Runnable, patienceMs = RECOGNITION_MS): Promise<boolean> {
    const name = `${entry.trigger ?? "/"}${entry.name}`;
    const pastes = this.#tui.attachesName && !entry.isNameAttached && !isLong(name) ? [name] : undefined;
    await this.#writeUnindented(name, pastes);
    // Where the popup had to be closed, the fresh listing alone vouches for the name.
    if (!this.#tui.rulesFor(entry).confirmsName || this.#endsInSpace()) return true;

    const knows = ({ popup, recognized }: Composer): boolean =>
      recognized === entry.name || isLabelOf(popup, entry.popupTitle ?? entry.name);
    const deadline = Date.now() + patienceMs;
    if (await this.#staysBehindPopup(patienceMs, knows)) {
      await this.#paste(" ");
      return true;
    }
    if (knows(await this.#expectOurs(deadline - Date.now(), knows))) return true;
    if (await this.#erase()) return false;
    throw new ApiError("pane_not_ready", `The agent does not offer /${entry.name}.`);
  }

  /** False unless the agent's menu shows exactly this name. The composer is then empty again. */
  async writeUnlistedName(name: string): Promise<boolean> {
    const isExact = (item: MenuItem): boolean => item.name === name && !item.isCut;
    const item = (await this.openMenu(name, ({ items }) => items.some(isExact)))?.items.find(isExact);
    if (!item) await this.clear();
    else if (item.suffix) await this.#paste(` ${item.suffix}`);
    return item !== undefined;
  }

  /** Writes a slash and `start`. Undefined if no menu that `isAwaited` opens. */
  async openMenu(start: string, isAwaited: (menu: Menu) => boolean): Promise<Menu | undefined> {
    await this.#writeUnindented(`/${start}`);
    if (this.#endsInSpace()) throw new ApiError("pane_not_ready", "The pane is too short to show the agent's menu.");
    if (this.#tui.menuNeedsKeystroke) {
      await this.#paste("x");
      await this.#press("backspace");
      this.#pastes.pop();
      await this.#expectOurs(ECHO_MS);
    }
    if (!(await this.#awaitMenu(MENU_MS, isAwaited))) return undefined;
    await this.#terminal.settled();
    return this.#awaitMenu(0, isAwaited);
  }

  /** Moves the menu's selection down. Outside a menu, that key could bring up the agent's history. */
  async stepInMenu(limitMs: number, isAwaited: (menu: Menu) => boolean): Promise<Menu | undefined> {
    const isPressed = await this.#terminal.press("down", (view) => this.#menuIn(view) !== undefined);
    return isPressed ? this.#awaitMenu(limitMs, isAwaited) : undefined;
  }

  async clear(): Promise<void> {
    await this.#expectOurs(ECHO_MS);
    if (!(await this.#erase())) throw new ApiError("pane_not_ready", "The text could not be removed from the prompt.");
  }

  /** Apart from the name, because a long paste is never taken for a command. */
  async writeArguments(entry: Entry, args: string): Promise<void> {
    const { runsFromPopup, mayOnlyComplete } = this.#tui.rulesFor(entry);
    this.#mayOnlyComplete = !args && mayOnlyComplete === true;
    if (!this.#endsInSpace() && (args || !runsFromPopup)) await this.#paste(" ");
    if (args) await this.#write(disarmed(args));
  }

  async writePrompt(prompt: string): Promise<void> {
    const text = disarmed(prompt);
    if (this.#tui.shellNeedsKeystroke && text.startsWith(" !")) {
      await this.#paste(" !");
      for (const key of ["left", "backspace", "right"] as const) await this.#press(key);
      return void (await this.#write(text.slice(" !".length)));
    }
    // An agent that is frozen and then killed leaves its input to the shell, so it must first show that it reads.
    const first = pastesOf(text, this.#tui).find((paste) => paste.trim()) ?? "";
    if (!isHarmless(text) && !(isHarmless(first) && outline(first))) {
      await this.#paste(PROBE);
      if (!(await this.#erase())) throw new ApiError("pane_not_ready", "The agent does not take keys.");
    }
    await this.#write(text);
  }

  /** Presses Enter once, and waits for the agent to take the text. */
  async submit(
    mayQueue: boolean,
    objection?: () => Promise<ApiError | undefined>,
    isRefusedSince?: (time: number) => Promise<boolean>,
  ): Promise<{ time: number; composer: Composer }> {
    if (this.#tui.enterDelayMs) await pause(this.#tui.enterDelayMs);
    const refusal = await objection?.();
    if (refusal) throw refusal;
    const lastWord = lastWordOf(this.#pastes.join("")).replace(/^\//, "");
    const keepsText = ({ popup }: Composer): boolean => popup === undefined || popup === lastWord;
    const isReady: Guard = ({ reading }) =>
      reading.state === "composer" && this.#isOurs(reading) && keepsText(reading) && (mayQueue || !reading.busy);
    // No look is as young as a new one, and this is the key that could answer a dialog.
    await this.#terminal.look();
    let composer: Composer;
    let time: number;
    const { submit, pick = submit } = this.#terminal.keys;
    do {
      composer = await this.#expectOurs(RECOGNITION_MS, keepsText);
      if (!keepsText(composer)) throw new ApiError("pane_not_ready", "Enter would have picked from the agent's popup.");
      if (composer.busy && !mayQueue) throw busyRefusal();
      this.#requireTime();
      time = Date.now();
    } while (!(await this.#terminal.press(composer.popup === undefined ? submit : pick, isReady)));

    const leaves = async (limitMs: number): Promise<boolean> =>
      !this.#isUnsent((await this.#terminal.watch(limitMs, (view) => !this.#isUnsent(view.reading))).reading);
    if (this.#mayOnlyComplete && composer.popup !== undefined) {
      const isCompleted: Guard = ({ reading }) =>
        reading.state === "composer" && this.#isOurs(reading) && reading.popup === undefined;
      await this.#terminal.watch(ECHO_MS, (view) => isCompleted(view) || !this.#isOurs(view.reading));
      if (isCompleted(await this.#terminal.settled())) return this.submit(mayQueue, objection, isRefusedSince);
    }
    // Text that is turned down and put back at once looks as if it had never left.
    if (!((await leaves(REFUSAL_MS)) || (await isRefusedSince?.(time)) || (await leaves(ECHO_MS - REFUSAL_MS)))) {
      // An agent that was only stuck takes the Enter before the backspaces, so an empty composer proves nothing.
      await this.#erase();
      this.#pastes = [];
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
    this.#pastes = [];
  }

  /** Takes whatever was written out of the composer again, and adds to the error whether that worked. */
  async withdraw(error: unknown): Promise<unknown> {
    if (this.#pastes.length === 0) return error;
    const isErased = await this.#erase().catch(() => false);
    const outcome = isErased && !this.#isOwed ? "The text was removed again." : "The text may still be there.";
    const message = `${messageOf(error)} ${outcome}`;
    return error instanceof ApiError ? new ApiError(error.code, message) : new Error(message);
  }

  /** A stray space shows only now, and some agents would take what follows it for prose. */
  async #writeUnindented(text: string, pastes?: string[]): Promise<void> {
    const indent = indentOf(await this.#write(text, pastes));
    if (indent > 0 && !((await this.#erase(indent)) && indentOf(await this.#write(text, pastes)) === 0)) {
      throw new ApiError("draft_present", "The agent's prompt holds spaces.");
    }
  }

  async #awaitMenu(limitMs: number, isAwaited: (menu: Menu) => boolean): Promise<Menu | undefined> {
    const awaitedIn = (view: View): Menu | undefined => [this.#menuIn(view)].find((menu) => menu && isAwaited(menu));
    return awaitedIn(await this.#terminal.watch(limitMs, (view) => awaitedIn(view) !== undefined));
  }

  #menuIn({ reading, screen }: View): Menu | undefined {
    const menu = this.#isOurs(reading) ? this.#tui.readMenu?.(parseRows(screen.ansi)) : undefined;
    return menu?.items.length ? menu : undefined;
  }

  async #write(text: string, pastes = pastesOf(text, this.#tui)): Promise<Composer> {
    for (const paste of pastes) await this.#paste(paste);
    // A space closes a popup that hides the composer.
    if (isBehindPopup((await this.#terminal.latest()).reading) && !this.#endsInSpace()) await this.#paste(" ");
    return this.#expectOurs(ECHO_MS);
  }

  #endsInSpace(): boolean {
    return this.#pastes.at(-1) === " ";
  }

  async #paste(text: string): Promise<void> {
    const mayBeBlind = this.#pastes.length > 0 && isHarmless(text);
    await this.#send((guard) =>
      this.#terminal.paste(text, (view) => guard(view) || (mayBeBlind && isBehindPopup(view.reading))),
    );
    this.#pastes.push(text);
    if (await this.#staysBehindPopup(ECHO_MS)) return;
    const isSpeltOut = (composer: Composer): boolean => this.#echoIn(composer)?.folds === 0;
    const { unfoldOffer } = this.#tui;
    if (isSpeltOut(await this.#expectOurs(ECHO_MS)) || !unfoldOffer) return;

    const isOffered: Guard = ({ reply }) => unfoldOffer.test(reply.text);
    if (!isOffered(await this.#terminal.watch(OFFER_MS, isOffered))) return;
    await this.#send((guard) => this.#terminal.paste(text, guard));
    if (!isSpeltOut(await this.#expectOurs(ECHO_MS, isSpeltOut))) throw this.#notShown();
  }

  /** Waits for our text and `isReady`. True if a command's popup hides the composer instead, and goes on doing so. */
  async #staysBehindPopup(limitMs: number, isReady = (_: Composer): boolean => true): Promise<boolean> {
    if (!this.#tui.popupHidesComposer || !this.#pastes[0]?.startsWith("/")) return false;
    let seenAt = Date.now();
    const isOver: Guard = ({ reading }) => {
      if (isBehindPopup(reading)) return Date.now() - seenAt > NARROWING_MS;
      seenAt = Date.now();
      return this.#endsWait(reading, isReady);
    };
    return isBehindPopup((await this.#terminal.watch(Math.min(limitMs, this.#deadline - Date.now()), isOver)).reading);
  }

  #press(key: TerminalKey): Promise<void> {
    return this.#send((guard) => this.#terminal.press(key, guard));
  }

  async #send(write: (guard: Guard) => Promise<boolean>): Promise<void> {
    if (this.#pastes.length > 0) this.#requireTime();
    while (!(await write(({ reading }) => this.#isOurs(reading)))) {
      await this.#expectOurs(ECHO_MS);
      this.#requireTime();
    }
  }

  #requireTime(): void {
    if (Date.now() > this.#deadline) throw new ApiError("pane_not_ready", "The agent is answering too slowly.");
  }

  /** Waits for a composer that holds our text alone and `isReady`. Throws unless it ends up with the text at least. */
  async #expectOurs(limitMs: number, isReady = (_: Composer): boolean => true): Promise<Composer> {
    const isOver: Guard = ({ reading }) => this.#endsWait(reading, isReady);
    const latest = await this.#terminal.latest();
    const patienceMs = Math.min(limitMs, this.#deadline - Date.now());
    const { reading } = isOver(latest) ? latest : await this.#terminal.watch(patienceMs, isOver);
    if (reading.state === "composer" && this.#isOurs(reading)) return reading;

    if (this.#isOurs(reading, this.#pastes.slice(0, -1)) || reading.state === "unrecognized") throw this.#notShown();
    if (reading.state === "composer" && hasDraft(reading) && showsOnly(reading, this.#pastes)) {
      throw new ApiError("pane_not_ready", "The agent does not show the text as it was written.");
    }
    throw refusalFor(reading, true) ?? new ApiError("pane_not_ready", "The text has left the agent's prompt.");
  }

  #endsWait(reading: Reading, isReady: (composer: Composer) => boolean): boolean {
    return reading.state === "composer" ? this.#isOurs(reading) && isReady(reading) : reading.state !== "unrecognized";
  }

  #notShown(): ApiError {
    this.#isOwed = true;
    return new ApiError("pane_not_ready", "The agent does not show what was pasted.");
  }

  #echoIn(reading: Reading, pastes = this.#pastes): Echo | undefined {
    if (reading.state !== "composer") return undefined;
    const mayBeHinted = pastes.length === 2 && pastes[1] === " ";
    const lines = (mayBeHinted && reading.linesIfHinted) || reading.lines;
    return findEcho({ ...reading, lines }, pastes, this.#tui.foldMarker);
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

  /** Our text as it stands in the composer, even if the last paste is missing or the agent has drawn it oddly. */
  #erasableIn(reading: Reading): Echo | undefined {
    const earlier = this.#pastes.slice(0, -1);
    const echo = this.#echoIn(reading, this.#isOurs(reading, earlier) && !this.#isOurs(reading) ? earlier : undefined);
    if (reading.state !== "composer" || echo?.before === "" || !showsOnly(reading, this.#pastes)) return echo;
    return { before: "", literal: this.#pastes.join("") + shownIn(reading), folds: 0 };
  }

  /** Backspaces over our text, if nobody has typed after or into it. Whatever stands before it is kept. */
  async #erase(indent = 0): Promise<boolean> {
    const echo = this.#erasableIn((await this.#terminal.look()).reading);
    if (!echo) return false;
    await this.#terminal.leaveNormalMode();

    // Agents differ in how much one backspace removes. Next to a draft, too few are better than too many.
    const presses = echo.before
      ? echo.folds + Array.from(new Intl.Segmenter().segment(echo.literal)).length
      : echo.folds * 2 + echo.literal.replaceAll("\t", "    ").length + indent + 1;
    const perLook = Math.max(BACKSPACES_PER_LOOK, Math.ceil(presses / LOOKS_PER_ERASING));
    const isErased = (now: Reading): boolean =>
      now.state === "composer" && (echo.before ? outline(shownIn(now)) === echo.before : !hasDraft(now));
    const hasMore: Guard = ({ reading }) =>
      (reading.state === "composer" && !isErased(reading)) || isBehindPopup(reading);
    const deadline = Date.now() + ERASE_MS;
    for (let left = presses; left > 0; left -= perLook) {
      const isPressed = await this.#terminal.press("backspace", hasMore, Math.min(left, perLook));
      if (!isPressed || Date.now() > deadline) break;
    }
    this.#pastes = [];
    return isErased((await this.#terminal.watch(ERASE_MS, (view) => isErased(view.reading))).reading);
  }
}

/**
 * A space closes the popup for `@file` or `:emoji`, and disarms a last backslash (a newline) and a lone `?` or digit
 * (shortcuts).
 */
function disarmed(text: string): string {
  return /^[?\d]$/.test(text) || /[@$]|^[/:]|\\$/.test(lastWordOf(text)) ? `${text} ` : text;
}

function isBehindPopup(reading: Reading): boolean {
  return reading.state === "unrecognized" && reading.isBehindPopup === true;
}

function indentOf({ lines }: Composer): number {
  return lines[0]?.search(/\S/) ?? 0;
}

/** A popup cuts a long title short. */
function isLabelOf(label: string | undefined, title: string): boolean {
  const start = /^(.+?)(\.{3}|…)$/.exec(label ?? "")?.[1];
  return label === title || (start !== undefined && title.startsWith(start));
}

function lastWordOf(text: string): string {
  return text.trimEnd().split(/\s/).at(-1) ?? "";
}
