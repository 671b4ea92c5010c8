// What each host route does.

import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { ApiError } from "../../shared/errors.ts";
import { DEFAULT_COMMANDS, DEFAULT_MESSAGES } from "../../shared/limits.ts";
import type { PaneSummary } from "../../shared/listing.ts";
import type { HOST_ROUTES, InputOf, Operation, OutputOf } from "../../shared/routes.ts";
import { listCommands } from "../commands/list.ts";
import { liveLaunch } from "../commands/resolve.ts";
import { readMessages, readWholeMessage } from "../conversation/messages.ts";
import { searchFiles } from "../files/search.ts";
import { realPathOf } from "../panes/agent-process.ts";
import { HERE, paneList } from "../panes/index.ts";
import type { Pane } from "../panes/pane.ts";
import type { Caller, HostContext } from "../run/requests.ts";
import { toRunReply, toScreenReply } from "../run/result.ts";
import { run } from "../run/run.ts";
import { start, startOptions } from "../run/start.ts";
import { GLANCE_MS } from "../system/disk-threads.ts";
import { loginVariables } from "../system/login-shell.ts";
import { screenReply } from "../typing/view.ts";

type Routes = typeof HOST_ROUTES;

/** A handler that has its reply as JSON text already returns that. */
export type Handlers = {
  [Op in Operation]: (
    host: HostContext,
    input: InputOf<Routes[Op]>,
    caller: Caller,
  ) => Promise<OutputOf<Routes[Op]> | string>;
};

export const HANDLERS: Handlers = {
  panes: (host, _, caller) => paneList(host.panes, caller.mayRun?.()),

  async commands(host, { pane, surface = "pane", limit = DEFAULT_COMMANDS, mcp }, caller) {
    const found = await host.panes.find(pane, "list");
    const query = { pane: found.id, shownAs: pane, kind: found.kind, launch: await liveLaunch(found), surface, limit };
    if (surface === "pane") return listCommands("json", query, caller);

    const settings = host.settings();
    const isMcpPending = mcp === "false" && Object.keys(settings.mcp_servers).length > 0;
    const asked = isMcpPending ? { ...settings, mcp_servers: {} } : settings;
    return listCommands("json", { ...query, settings: asked, isMcpPending }, caller);
  },

  /** Where no one agent is meant, it lists what works with every kind. */
  async openCodeCommands(host, { pane, directory }, caller) {
    const folder = pane === undefined && directory !== undefined ? await realFolder(directory, caller) : undefined;
    const meant = pane === undefined ? await paneIn(host, folder) : await host.panes.find(pane, "list");
    const launch = meant ? await liveLaunch(meant) : { cwd: folder ?? homedir(), args: [], env: {} };
    const query = { pane: meant?.id ?? `for ${caller.device}`, kind: meant?.kind, launch, settings: host.settings() };
    return listCommands("openCode", { ...query, surface: "runner" }, caller);
  },

  screen: async (host, { pane, styled }) =>
    screenReply(await host.panes.find(pane, "run"), undefined, styled === "true"),

  messages: async (host, { pane, limit = DEFAULT_MESSAGES, before }, caller) =>
    readMessages(await host.panes.find(pane, "run"), { limit, before }, caller),

  message: async (host, { pane, id }, caller) => readWholeMessage(await host.panes.find(pane, "run"), id, caller),

  runCommand: async (host, request, caller) =>
    toRunReply(request.pane, await run(host, { type: "command", ...request }, caller)),

  sendPrompt: async (host, request, caller) =>
    toRunReply(request.pane, await run(host, { type: "prompt", ...request }, caller)),

  async complete(host, request, caller) {
    const { commands = [], truncated, replayed } = await run(host, { type: "complete", ...request }, caller);
    return { commands, truncated, replayed };
  },

  pressKey: async (host, request, caller) => toScreenReply(await run(host, { type: "key", ...request }, caller)),
  answer: async (host, request, caller) => toScreenReply(await run(host, { type: "answer", ...request }, caller)),
  interrupt: async (host, request, caller) => toScreenReply(await run(host, { type: "interrupt", ...request }, caller)),
  draft: async (host, request, caller) => toScreenReply(await run(host, { type: "draft", ...request }, caller)),
  mode: async (host, request, caller) => toScreenReply(await run(host, { type: "mode", ...request }, caller)),

  startOptions,
  start,

  async restart(host, request, caller) {
    const result = await run(host, { type: "restart", ...request }, caller);
    return { ...toScreenReply(result), instance: result.instance ?? "" };
  },

  async files(host, { pane, query = "" }, requester) {
    const { id, launch } = await host.panes.find(pane, "run");
    return searchFiles({ queue: `files ${id}`, requester }, launch.cwd, query, loginVariables(process.env));
  },
};

/** A device's folders share one queue, so that naming many stalled ones blocks one thread. */
function realFolder(directory: string, caller: Caller): Promise<string> {
  if (!isAbsolute(directory) || directory.includes("\0")) {
    throw new ApiError("bad_request", "directory: expected an absolute path");
  }
  return realPathOf({ queue: `folder for ${caller.device}`, requester: caller }, resolve(directory));
}

/** A pane that can stand for all those in `folder`, or on the machine: they share one kind and one folder. */
async function paneIn(host: HostContext, folder: string | undefined): Promise<Pane | undefined> {
  const isInFolder = async ({ pane, cwd }: PaneSummary): Promise<boolean> =>
    folder === undefined ||
    folder === (await realPathOf({ queue: `folder of ${pane}`, patienceMs: GLANCE_MS }, cwd).catch(() => cwd));
  const panes = await host.panes.list();
  const matches = await Promise.all(panes.map(isInFolder));
  const all = panes.filter((_, index) => matches[index]);
  const real = all.filter(({ pane }) => pane !== HERE);
  const [first, ...others] = real.length > 0 ? real : all;
  const areAlike = others.every(({ agent_kind, cwd }) => agent_kind === first?.agent_kind && cwd === first.cwd);
  return first && areAlike ? host.panes.find(first.pane, "list") : undefined;
}
