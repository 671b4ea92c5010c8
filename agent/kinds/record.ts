// What an agent writes down by itself: its conversation, its status and its version.
import { stripVTControlCharacters } from "node:util";
import type { Message } from "../../shared/conversation.ts";
import type { Launch } from "../files/launch.ts";

/** What can be seen of a running agent without asking it. */
export interface RunningAgent {
  launch: Launch;
  /** Absent if it cannot be seen, as from another container. */
  process?: AgentProcessInfo;
  /** The terminal's title. */
  title: string;
  /** The visible rows, as plain text. */
  screen: string;
  /** The conversation's id or path, if the agent has told Herdr. */
  reportedSession?: string;
}

export interface AgentProcessInfo {
  pid: number;
  /** Clock ticks since boot on Linux, and epoch seconds elsewhere. */
  start: string;
  executable: string;
  /** The script, where the executable is an interpreter and the arguments have not been overwritten. */
  script?: string;
}

/** It runs on a disk thread, afresh for each request and many times in a run, so it reads little and lazily. */
export interface RecordReader {
  open(agent: RunningAgent): AgentRecord | Promise<AgentRecord>;
  /** Its version, without looking for its conversation. Each listing asks, to leave out the built-ins that it lacks. */
  versionOf?(agent: Pick<RunningAgent, "launch" | "process">): string | undefined;
  /** The agent can change folder without its process following, so a listing needs `AgentRecord.cwd`. */
  movesFolder?: boolean;
  /** The record names its process, so nothing on the screen will settle a doubt. */
  namesProcess?: boolean;
}

/** `background`: its turn is over and it takes input as usual, but it waits for work of its own and will go on. */
export type RecordedStatus = "idle" | "working" | "background" | "blocked";

export interface AgentRecord {
  /** Absent in a new pane, and when there is a `doubt`. */
  conversation?: Conversation;
  /** Why it cannot be told which conversation is the pane's. */
  doubt?: string;
  /** From its status file, its terminal's title or its transcript. Absent if none of them tells. */
  status?: RecordedStatus;
  /** While `blocked`: since when, in epoch milliseconds. */
  blockedAt?: number;
  /** Why typing would not reach the conversation just now, and what to do about it. */
  obstacle?: string;
  cwd?: string;
  version?(): string | undefined;
  /** The files and folders that change when this record does. They need not exist yet. */
  paths?(): string[];
  close?(): void;
}

export interface Conversation {
  id: string;
  title?(): string | undefined;
  /** What the agent resumes it by, where that is not `id`. Undefined if resuming would not lead back to it. */
  resumeId?(): string | undefined;
  /**
   * The live branch, newest first, without injected context. `cursor` is a message's, and the walk begins with that
   * message. It comes from a device, so it may be anything: it is never part of a path.
   */
  messages(cursor?: string): Iterable<RecordedMessage>;
  /** The message with this id, which also comes from a device. A tool call has its `input` and `output`. */
  whole(id: string): RecordedMessage | undefined;
  /** The plan that awaits approval, for an agent that proposes one in a message and not in a tool call. */
  plan?(): string | undefined;
}

/** Its `id` stays the same for as long as the conversation does. */
export interface RecordedMessage extends Omit<Message, "time"> {
  cursor: string;
  /** Epoch milliseconds. */
  time?: number;
  /** For the user's: the name of the command or skill, if the record shows that it ran as one. */
  command?: string;
  /** For the user's: the agent holds it for after this turn. */
  isQueued?: boolean;
  /** For a notice: the agent turned down what was typed, in these words. */
  isRefusal?: boolean;
  input?: string;
  output?: string;
}

/** What a message says, before a reader has given it its place in the record. */
export type Content = Omit<RecordedMessage, "id" | "cursor">;

/** Agents record their notices as they draw them, with colours. */
export function notice(text: string): Content {
  return { role: "notice", text: stripVTControlCharacters(text).trim() };
}
