import * as z from "zod/mini";
import { MessagePage, MessageRequest, MessagesRequest, WholeMessage } from "./conversation.ts";
import { ERROR_STATUS, type ErrorCode } from "./errors.ts";
import { Listing, ListingRequest, PaneList } from "./listing.ts";
import {
  CommandRequest,
  CompleteRequest,
  Completions,
  OpenCodeCommand,
  OpenCodeListRequest,
  PromptRequest,
  RunReply,
} from "./running.ts";
import {
  AnswerRequest,
  DraftRequest,
  InterruptRequest,
  KeyRequest,
  ModeRequest,
  ScreenReply,
  ScreenRequest,
} from "./screen.ts";
import {
  FileList,
  FilesRequest,
  RestartReply,
  RestartRequest,
  StartOptions,
  StartReply,
  StartRequest,
} from "./starting.ts";

export interface Route {
  method: "GET" | "POST" | "DELETE";
  path: string;
  /** The bearer that it takes. `list` and `run` are a device's. */
  needs: "list" | "run" | "host" | "owner" | "invitation" | "owner code";
  summary: string;
  /** The path parameters, together with the JSON body of a POST or else the query. */
  input: z.ZodMiniObject;
  output: z.ZodMiniType;
}

/** How every route refuses. It is kept apart from the codes, so that using those does not pull in zod. */
export const ErrorBody = z.object({
  error: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  detail: z.string().check(z.describe("What to do")),
  may_have_typed: z.optional(
    z.literal(true).check(z.describe("Keys may have reached the pane: look at its screen before sending again")),
  ),
  returned: z.optional(z.string().check(z.describe("A draft that was partly removed, as it was"))),
  hosts: z.optional(z.array(z.string()).check(z.describe("With `host_required`, the hosts to choose from"))),
});
export type ErrorBody = z.infer<typeof ErrorBody>;

/** What a host answers. The Worker's router, the host's handlers and the OpenAPI document all follow this table. */
export const HOST_ROUTES = {
  commands: {
    method: "GET",
    path: "/commands",
    needs: "list",
    summary: "List the commands that a pane's agent accepts",
    input: ListingRequest,
    output: Listing,
  },
  panes: {
    method: "GET",
    path: "/panes",
    needs: "list",
    summary: "List the panes that run an agent",
    input: z.object({}),
    output: PaneList,
  },
  openCodeCommands: {
    method: "GET",
    path: "/command",
    needs: "list",
    summary: "List the runner surface in OpenCode's shape",
    input: OpenCodeListRequest,
    output: z.array(OpenCodeCommand),
  },
  runCommand: {
    method: "POST",
    path: "/session/:pane/command",
    needs: "run",
    summary: "Run a command in a pane",
    input: CommandRequest,
    output: RunReply,
  },
  sendPrompt: {
    method: "POST",
    path: "/session/:pane/prompt",
    needs: "run",
    summary: "Send plain text as a prompt",
    input: PromptRequest,
    output: RunReply,
  },
  complete: {
    method: "POST",
    path: "/session/:pane/complete",
    needs: "run",
    summary: "Read the agent's own menu of commands, by typing the start of a name and removing it again",
    input: CompleteRequest,
    output: Completions,
  },
  screen: {
    method: "GET",
    path: "/session/:pane/screen",
    needs: "run",
    summary: "Read what a pane shows now",
    input: ScreenRequest,
    output: ScreenReply,
  },
  messages: {
    method: "GET",
    path: "/session/:pane/messages",
    needs: "run",
    summary: "Read the newest messages of a pane's conversation",
    input: MessagesRequest,
    output: MessagePage,
  },
  message: {
    method: "GET",
    path: "/session/:pane/messages/:id",
    needs: "run",
    summary: "Read one message, with a tool's whole input and output",
    input: MessageRequest,
    output: WholeMessage,
  },
  pressKey: {
    method: "POST",
    path: "/session/:pane/keys",
    needs: "run",
    summary: "Press one key in an open menu or approval",
    input: KeyRequest,
    output: ScreenReply,
  },
  answer: {
    method: "POST",
    path: "/session/:pane/answer",
    needs: "run",
    summary: "Answer the open question",
    input: AnswerRequest,
    output: ScreenReply,
  },
  interrupt: {
    method: "POST",
    path: "/session/:pane/interrupt",
    needs: "run",
    summary: "Stop the agent's turn",
    input: InterruptRequest,
    output: ScreenReply,
  },
  draft: {
    method: "POST",
    path: "/session/:pane/draft",
    needs: "run",
    summary: "Send or discard the draft in the agent's composer",
    input: DraftRequest,
    output: ScreenReply,
  },
  mode: {
    method: "POST",
    path: "/session/:pane/mode",
    needs: "run",
    summary: "Switch the agent's permission or plan mode",
    input: ModeRequest,
    output: ScreenReply,
  },
  startOptions: {
    method: "GET",
    path: "/session/options",
    needs: "run",
    summary: "List the kinds that can be started, and the folders that agents have worked in",
    input: z.object({}),
    output: StartOptions,
  },
  start: {
    method: "POST",
    path: "/session",
    needs: "run",
    summary: "Start an agent in a new pane",
    input: StartRequest,
    output: StartReply,
  },
  restart: {
    method: "POST",
    path: "/session/:pane/restart",
    needs: "run",
    summary: "End an idle agent, and start it again with its conversation",
    input: RestartRequest,
    output: RestartReply,
  },
  files: {
    method: "GET",
    path: "/session/:pane/files",
    needs: "run",
    summary: "Find files in a pane's folder, for @ mentions",
    input: FilesRequest,
    output: FileList,
  },
} as const satisfies Record<string, Route>;

export type Operation = keyof typeof HOST_ROUTES;
export type InputOf<R extends Route> = z.infer<R["input"]>;
export type OutputOf<R extends Route> = z.infer<R["output"]>;
