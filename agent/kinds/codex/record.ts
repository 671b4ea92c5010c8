// Which thread a Codex pane shows, and its status. Under the daemon nothing on disk names a pane, so the loaded threads
// are narrowed down by what the pane says about itself.

import { join } from "node:path";
import { realPath } from "../../files/disk.ts";
import { optionValues } from "../../files/launch.ts";
import { packageVersion } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asString } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import { shownOnScreen } from "../match-screen.ts";
import type { AgentRecord, Conversation, RecordReader, RunningAgent } from "../record.ts";
import { Labels } from "./labels.ts";
import { isOpenedSince, loadedThreads, type Thread } from "./threads.ts";

const FORKED = /^• (Fork created|Working directory changed|Thread forked)/m;
const ALIKE = "Several Codex conversations fit this pane's title and screen. Give this one a name with /rename.";
const UNKNOWN =
  'Neither the title nor the screen tells which Codex conversation this is. Add "thread-id" to tui.terminal_title.';
const SUBAGENT = "The pane shows a subagent, which would get the text. Go back to Main with /subagents.";
const DISCONNECTED = "Codex has lost its background server, and takes nothing until it is back. Restart Codex.";
const REMOTE = "This Codex is connected to a remote server, which keeps the conversation.";
const OLD_FORMAT = "This conversation is in an older Codex's format. `codex migrate-rollouts` converts it.";

/** No thread and no doubt, in a pane where nothing has been said. */
interface Choice {
  thread?: Thread;
  doubt?: string;
  isSubagent?: boolean;
}

export const record: RecordReader = { open, versionOf, movesFolder: true };

function open(agent: RunningAgent): AgentRecord {
  const labels = new Labels(agent);
  const version = (): string | undefined => versionOf(agent);
  if (optionValues(agent.launch.args, "--remote").length > 0) return { doubt: REMOTE, status: labels.status, version };

  const { thread, doubt, isSubagent } = choose(agent, labels);
  const transcript = thread?.transcript();
  const known = {
    // Without animations the title has no spinner. Between turns only the screen knows what the pane is doing.
    status: labels.status ?? (transcript?.isWorking() ? "working" : undefined),
    // The record hears of a folder only with the next turn.
    cwd: labels.folderInFooter() ?? transcript?.folder() ?? labels.folderInTranscript(),
    obstacle: isSubagent || (thread && nicknameOf(thread)) ? SUBAGENT : undefined,
    version,
    paths: () => thread?.paths() ?? [],
    ...(labels.isDisconnected && { status: undefined, obstacle: DISCONNECTED }),
  };
  if (transcript?.header.id && transcript.header.history_mode !== "paginated") return { ...known, doubt: OLD_FORMAT };
  return { ...known, conversation: transcript && thread, doubt };
}

function choose(agent: RunningAgent, labels: Labels): Choice {
  const { threads, areOwn } = loadedThreads(agent);
  const [exact] = areOwn && threads.length === 1 ? threads : threads.filter(({ id }) => labels.showsId(id));
  if (exact) return { thread: exact };

  const shows = (name: string): boolean => (labels.titleTellsName ? labels.titleShows(name) : labels.footerShows(name));
  const named = threads.filter(({ name }) => name && shows(name));
  if (named.length > 0) return amongNamesakes(named, agent, labels);

  // A subagent has no name, and nor has a conversation that began with a shell command.
  const unnamed = threads.filter(({ name }) => !(labels.titleTellsName && name));
  const subagents = unnamed.filter((thread) => labels.footerShowsSubagent(nicknameOf(thread)));
  if (subagents.length > 0) return { ...amongNamesakes(subagents, agent, labels), isSubagent: true };

  const possible = unnamed.filter((thread) => nicknameOf(thread) || isOpenedSince(thread, agent.launch.startedAt));
  const thread = labels.isBlank ? undefined : shownOnScreen(possible.map(asShown), labels.transcript);
  if (thread) return { thread: possible.find(({ id }) => id === thread.id) };
  const isNew = labels.isBlank || labels.hasEmptyTitle || !possible.some((other) => other.transcript());
  return isNew ? {} : { doubt: UNKNOWN };
}

/** A fork has its parent's name, and so have conversations that began with the same words. */
function amongNamesakes(named: Thread[], agent: RunningAgent, labels: Labels): Choice {
  let left = named;
  const prefer = (isLikelier: (thread: Thread) => boolean): void => {
    const likelier = left.length > 1 ? left.filter(isLikelier) : [];
    if (likelier.length > 0) left = likelier;
  };
  prefer((thread) => isOpenedSince(thread, agent.launch.startedAt));
  prefer(({ name = "" }) => labels.footerShows(name));
  const shown = left.length > 1 ? shownOnScreen(left.map(asShown), labels.transcript) : undefined;
  prefer(({ id }) => id === shown?.id);
  prefer((thread) => realPath(thread.transcript()?.folder() ?? "") === labels.folderInFooter());
  prefer((thread) => labels.status !== undefined && thread.transcript()?.isWorking() === true);
  if (!labels.isScrolled) prefer((thread) => endsOnScreen(thread, labels.transcript));
  if (left.length === 1) return { thread: left[0] };

  // Until one of them goes on, a fork and its parent have the very same messages.
  if (new Set(left.map((thread) => newestOf(thread)?.id)).size === 1) {
    const parent = left.reduce((a, b) => (a.id < b.id ? a : b));
    return { thread: FORKED.test(labels.transcript) ? left[0] : parent };
  }
  const reported = left.find(({ id }) => id === agent.reportedSession);
  return reported ? { thread: reported } : { doubt: ALIKE };
}

function nicknameOf(thread: Thread): string | undefined {
  return asString(thread.transcript()?.header.agent_nickname);
}

/** With its messages as the screen words them. */
function asShown(thread: Thread): Pick<Conversation, "id" | "messages"> {
  return {
    id: thread.id,
    *messages() {
      for (const message of thread.messages()) {
        const isReview = message.command === "review";
        yield isReview ? { ...message, text: message.text.replace("/review", "Code review started") } : message;
      }
    },
  };
}

function newestOf(thread: Thread): { id: string; text: string } | undefined {
  for (const message of thread.messages()) if (message.role !== "notice") return message;
  return undefined;
}

/** Whether its last words end a row. */
function endsOnScreen(thread: Thread, transcript: string): boolean {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");
  const ending = letters(newestOf(thread)?.text.slice(-200) ?? "").slice(-40);
  let shown = "";
  return (
    ending !== "" &&
    transcript.split("\n").some((row) => {
      shown = shown.slice(-ending.length) + letters(row);
      return shown.endsWith(ending);
    })
  );
}

function versionOf({ process }: Pick<RunningAgent, "process">): string | undefined {
  if (!process) return undefined;
  if (process.script) return packageVersion(process.script, /^@openai\/codex$/);
  const manifest = join(process.executable, "../../codex-package.json");
  return asString(readSettings(new Scan(), manifest, parseJson)?.version);
}
