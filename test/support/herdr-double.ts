// Stands in for a Herdr server, which cannot be installed from npm: its socket API, on a real Unix socket.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { scriptedTerminal, tmuxBackedTerminal } from "./herdr-double-terminals.ts";

const POLL_MS = 100;
const ROWS = 40;
const REQUEST_TIMEOUT_MS = 5_000;
const MAX_REQUEST_BYTES = 1024 * 1024;
const DIGITS = "123456789ABCDEFGHJKMNPQRSTVWXYZ0";
const KEY = /^((ctrl|alt|shift)\+)*(.|enter|esc|tab|backspace|space|up|down|left|right|f\d+)$/u;

/** Herdr counts in bijective base 32. */
const numeral = (n) => (n === 0 ? "" : numeral(Math.floor((n - 1) / 32)) + DIGITS[(n - 1) % 32]);
const refusal = (code, message) => Object.assign(new Error(message), { reply: { code, message } });

/**
 * Listens where Herdr would under `env`, such as a `machine().env`. Options, which are also fields that a test may change:
 * - `version`: what `ping` reports
 * - `stuck`: the app loop has hung, so only `ping` is answered
 * - `penalty`: the real server sleeps 100 ms unless the request is already waiting. The double always does, unless this
 *   is false, or a function of the request that says no
 * - `replies`: `{method: text}`, sent in place of that method's reply
 */
export async function startHerdr(env, onEnd, { session = "default", ...options } = {}) {
  const config = join(env.XDG_CONFIG_HOME ?? join(env.HOME, ".config"), "herdr");
  const socket = options.socket ?? join(config, session === "default" ? "" : `sessions/${session}`, "herdr.sock");
  const panes = [];
  const connections = new Set();
  const herdr = { version: "0.8.2", stuck: false, penalty: true, replies: {}, ...options, socket, addPane, stop };
  /** Every request so far, and every reply. */
  Object.assign(herdr, { requests: [], sent: [] });
  let panesOpened = 0;

  /**
   * Adds a pane, whose fields a test may change. `agent` is Herdr's label; without one the pane is plain.
   * With `tmuxPane`, from a `tmuxServer` under another TMUX_TMPDIR than slashwire's, the screen, title and processes are
   * that real terminal's and input reaches it. Otherwise they are `screen`, `title` and `processes`, the leader first.
   * `scrolledTo` is old output, which the desk has scrolled back to. `inputs` collects what was sent, either way.
   */
  function addPane(fields = {}) {
    const number = ++panesOpened;
    const pane = { status: fields.agent ? "idle" : "unknown", cwd: env.HOME, inputs: [], ...fields };
    pane.herdrId = `w1:p${numeral(number)}`;
    pane.id = session === "default" ? pane.herdrId : `${session}/${pane.herdrId}`;
    pane.aliases = [`w1-${number}`, `1:p${numeral(number)}`, `1-${number}`, `p_${number}`];
    pane.terminalId = `term_${Date.now().toString(16)}${number}`;
    pane.terminal = pane.tmuxPane ? tmuxBackedTerminal(pane.tmuxPane) : scriptedTerminal(pane, number);
    pane.close = () => void panes.splice(panes.indexOf(pane), 1);
    panes.push(pane);
    return pane;
  }

  function paneOf({ pane_id }, message = `pane ${pane_id} not found`) {
    if (typeof pane_id !== "string") throw refusal("invalid_request", "invalid request: missing field `pane_id`");
    const pane = panes.find(({ herdrId, aliases }) => herdrId === pane_id || aliases.includes(pane_id));
    if (!pane) throw refusal("pane_not_found", message);
    return pane;
  }

  const place = (pane) => ({ pane_id: pane.herdrId, workspace_id: "w1", tab_id: "w1:t1" });
  const describe = (pane) => ({
    ...place(pane),
    terminal_id: pane.terminalId,
    focused: pane === panes[0],
    agent_status: pane.status,
    revision: 0,
    agent: pane.agent,
    cwd: pane.cwd,
    foreground_cwd: pane.foregroundCwd,
    label: pane.label,
    scroll: { offset_from_bottom: pane.scrolledTo ? ROWS : 0, max_offset_from_bottom: ROWS, viewport_rows: ROWS },
    terminal_title: pane.terminal.title() || undefined,
  });

  const methods = {
    ping: () => ({ type: "pong", version: herdr.version, protocol: 20 }),
    "pane.get": (params) => ({ type: "pane_info", pane: describe(paneOf(params)) }),
    "pane.list": () => ({ type: "pane_list", panes: panes.map(describe) }),
    "workspace.list": () => {
      const counts = { number: 1, pane_count: panes.length, tab_count: 1 };
      const state = { focused: true, active_tab_id: "w1:t1", agent_status: "unknown" };
      return { type: "workspace_list", workspaces: [{ workspace_id: "w1", label: "acme", ...counts, ...state }] };
    },
    "pane.process_info": (params) => {
      const pane = paneOf(params, "pane not found");
      return { type: "pane_process_info", process_info: { pane_id: pane.herdrId, ...pane.terminal.processInfo() } };
    },
    "pane.read": ({ source, format = "text", lines = 80, ...params }) => {
      const pane = paneOf(params);
      const live = pane.terminal.read(format === "ansi");
      if (source !== "visible" && format === "text") pane.inputs.push({ wheel: "up" });
      const history = lines > ROWS ? (pane.scrolledTo ?? "") : "";
      const text = source === "visible" ? (pane.scrolledTo ?? live) : history + live;
      return { type: "pane_read", read: { ...place(pane), source, format, text, revision: 0, truncated: false } };
    },
    "pane.send_text": ({ text, ...params }) => {
      const pane = paneOf(params);
      pane.inputs.push({ bytes: text });
      pane.terminal.sendBytes(text);
      return { type: "ok" };
    },
    "pane.send_input": ({ text, keys, ...params }) => {
      const pane = paneOf(params);
      const unknown = keys?.find((key) => !KEY.test(key));
      if (unknown !== undefined) throw refusal("invalid_key", `unsupported key ${unknown}`);
      pane.inputs.push({ ...(text && { text }), ...(keys && { keys }) });
      pane.terminal.send(text, keys ?? []);
      return { type: "ok" };
    },
  };

  /** The reply to one line, or undefined if none will ever come. */
  function answer(line) {
    let request = {};
    try {
      request = JSON.parse(line);
      herdr.requests.push(request);
      const { id, method, params } = request;
      if (typeof id !== "string" || !params || !methods[method]) throw new SyntaxError("bad id, method or params");
      if (herdr.stuck && method !== "ping") return undefined;
      return herdr.replies[method] ?? `${JSON.stringify({ id, result: methods[method](params) })}\n`;
    } catch (error) {
      const fault = error instanceof SyntaxError ? "invalid_request" : "server_unavailable";
      const reply = error.reply ?? { code: fault, message: `${fault.replace("_", " ")}: ${error.message}` };
      return `${JSON.stringify({ id: reply.code === "invalid_request" ? "" : request.id, error: reply })}\n`;
    }
  }

  /** One request on each connection. A second line is never answered. */
  function serve(connection) {
    const timeout = setTimeout(() => connection.destroy(), REQUEST_TIMEOUT_MS);
    let received = "";
    const respond = () => {
      const line = received.slice(0, received.indexOf("\n"));
      const reply = line.trim() === "" ? "" : answer(line);
      if (reply === undefined) return;
      herdr.sent.push(reply);
      connection.end(reply);
    };
    connections.add(connection);
    connection.on("close", () => connections.delete(connection) && clearTimeout(timeout));
    connection.on("error", () => connection.destroy());
    connection.setEncoding("utf8").on("data", (text) => {
      if (received.includes("\n")) return;
      received += text;
      if (Buffer.byteLength(received) > MAX_REQUEST_BYTES) return void connection.destroy();
      if (!received.includes("\n")) return;
      clearTimeout(timeout);
      if (typeof herdr.penalty === "function" ? herdr.penalty(JSON.parse(received)) : herdr.penalty)
        setTimeout(respond, POLL_MS);
      else respond();
    });
  }

  /** A named session keeps its folder. */
  async function stop() {
    for (const connection of connections) connection.destroy();
    if (server.listening) await once(server.close(), "close");
  }

  mkdirSync(dirname(socket), { recursive: true });
  const server = createServer(serve).listen(socket);
  await once(server, "listening");
  onEnd(stop);
  return herdr;
}
