// What a Codex pane says about itself: in the terminal's title, in the status line and in the transcript's banner.
import { join } from "node:path";
import { lstat, realPath } from "../../files/disk.ts";
import { homeOf } from "../../files/launch.ts";
import { Scan } from "../../files/scan.ts";
import { asStrings } from "../../files/values.ts";
import { RULE } from "../../screen/frame.ts";
import type { RecordedStatus, RunningAgent } from "../record.ts";
import { tuiSettings } from "./config.ts";
import { QUIT_HINT } from "./screen.ts";

const ACTION_REQUIRED = /^\[ . \] Action Required(?: \| |$)/;
const SPINNER = /(?<=^| )[\u2800-\u28ff](?= |$)/g;
const NAME_ITEM = /^thread(-name|-title)?$/;
/** A longer name may be cut in the title. */
const UNCUT_LENGTH = 45;
const BANNER = ">_ OpenAI Codex (v";
const MOVED = /^• Working directory changed to: (.+(?:\n {2}\S.*)*)/gm;

export class Labels {
  /** From the last banner to the composer. */
  readonly transcript: string;
  /** Whether `tui.terminal_title` has the thread's name in it, as it has by default. */
  readonly titleTellsName: boolean;
  readonly status: RecordedStatus | undefined;
  /** The title's items, each with a bar on both sides. */
  readonly #title: string;
  readonly #footer: string[];
  readonly #home: string;

  constructor({ launch, title, screen }: RunningAgent) {
    const setting = tuiSettings(new Scan(), launch).terminal_title;
    const items = setting === undefined ? undefined : asStrings(setting);
    // With the title turned off, what is there was left by another program.
    const own = items?.length === 0 ? "" : title;
    const still = oneSpaced(own.replace(ACTION_REQUIRED, "").replace(SPINNER, ""));
    this.status = ACTION_REQUIRED.test(own) ? "blocked" : own.match(SPINNER) ? "working" : undefined;
    this.titleTellsName = own !== "" && (items?.some((item) => NAME_ITEM.test(item)) ?? true);
    // By default the last item is the project, which a thread could be named after.
    this.#title = items ? `| ${still} |` : `| ${still}`.replace(/[^|]*$/, "");

    const rows = screen.trimEnd().split("\n");
    const composer = rows.findLastIndex((row) => /^[›»!]([ \u2800-\u28ff]|$)/.test(row));
    const edge = rows.findLastIndex((row) => /^[\s\u2800-\u28ff]*$/.test(row) || RULE.test(row));
    const above = rows.slice(0, composer < 0 ? undefined : composer).join("\n");
    this.transcript = above.slice(Math.max(0, above.lastIndexOf(BANNER)));
    this.#footer = composer >= 0 && edge > composer ? rows.slice(edge + 1).map((row) => row.trim()) : [];
    this.#home = homeOf(launch);
  }

  /** The title has room for an id's first 29 characters. */
  showsId(id: string): boolean {
    return [this.#title, ...this.#footer].some((text) => text.includes(id.slice(0, 29)));
  }

  titleShows(name: string): boolean {
    const text = oneSpaced(name);
    return this.#title.includes(text.length > UNCUT_LENGTH ? `| ${text.slice(0, UNCUT_LENGTH).trim()}` : `| ${text} |`);
  }

  get hasEmptyTitle(): boolean {
    return this.#title === "|";
  }

  footerShows(name: string): boolean {
    return this.#footerItems().includes(oneSpaced(name));
  }

  /** Its role may follow in brackets. */
  footerShowsSubagent(nickname: string | undefined): boolean {
    return this.#footerItems().some((item) => item.replace(/ \[.*\]$/, "") === nickname);
  }

  /** Nothing has been said since the banner. */
  get isBlank(): boolean {
    return this.transcript.startsWith(BANNER) && !/^(›|>>|• You ran) /m.test(this.transcript);
  }

  get isDisconnected(): boolean {
    return QUIT_HINT.test(this.#footer.at(-1) ?? "");
  }

  get isScrolled(): boolean {
    return this.transcript.includes("↓ Back to bottom");
  }

  folderInFooter(): string | undefined {
    return this.#firstFolder(this.#footerItems());
  }

  folderInTranscript(): string | undefined {
    const moved = Array.from(this.transcript.matchAll(MOVED)).at(-1)?.[1];
    const banner = this.transcript.startsWith(BANNER) ? this.transcript.split("\n")[1] : undefined;
    return this.#firstFolder(unwrapped((moved ?? banner ?? "").split("\n").map((row) => row.trim())));
  }

  /** The last row holds hints, unless there are none to give. */
  #footerItems(): string[] {
    const lines = [this.#footer.slice(0, -1), this.#footer].flatMap(unwrapped);
    return lines.flatMap((line) => line.split(/ ?· ?/));
  }

  #firstFolder(texts: string[]): string | undefined {
    return texts
      .filter((text) => /^(\/|~\/|~$)/.test(text))
      .map((text) => realPath(text.startsWith("~") ? join(this.#home, text.slice(1)) : text))
      .find(isFolder);
  }
}

const oneSpaced = (text: string): string => text.replace(/\s+/g, " ").trim();

/** A row may have ended at a space, or within a word. */
const unwrapped = (rows: string[]): string[] => [rows.join(" "), rows.join("")];

function isFolder(path: string): boolean {
  try {
    return lstat(path)?.isDirectory() === true;
  } catch {
    return false;
  }
}
