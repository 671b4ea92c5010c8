import { connect } from "node:net";
import * as z from "zod/mini";
import { describeIssue } from "../../../shared/validate.ts";
import { ANSWER_DEADLINE_MS, NoAnswer } from "../../system/programs.ts";
import { SessionStopped } from "../multiplexer.ts";
import { meansNoServer } from "../sockets.ts";
import { Envelope, type Method, RESULTS, type Result } from "./replies.ts";

/** Herdr sets no limit. A thousand panes take under 1 MB. */
const MAX_REPLY_BYTES = 8 * 1024 * 1024;
/** Herdr answers in a millisecond or two unless it sleeps. The last of these must still make a fresh look for typing. */
const ASK_AGAIN_AFTER_MS = [10, 20, 30];

/** An error reply, with Herdr's own code. */
export class HerdrError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(`Herdr refused: ${message}`);
    this.code = code;
  }
}

/**
 * One Herdr server. It takes one request on each connection, and any call may wait out its 100 ms polling sleep,
 * so callers make theirs side by side.
 */
export class HerdrClient {
  readonly session: string;
  readonly #socket: string;

  constructor(session: string, socket: string) {
    this.session = session;
    this.#socket = socket;
  }

  async call<M extends Method>(method: M, params: object = {}): Promise<Result<M>> {
    const line = await this.#exchange(`${JSON.stringify({ id: "slashwire", method, params })}\n`);
    const { error, result } = narrow(Envelope, parseJson(line));
    if (error) throw new HerdrError(error.code, error.message);
    return narrow(RESULTS[method], result);
  }

  /** Undefined if the pane does not exist. */
  async callPane<M extends Method>(method: M, paneId: string, params: object = {}): Promise<Result<M> | undefined> {
    try {
      return await this.call(method, { pane_id: paneId, ...params });
    } catch (error) {
      if (error instanceof HerdrError && error.code === "pane_not_found") return undefined;
      throw error;
    }
  }

  /** Says only that something has happened, which stays true if Herdr drops or repeats events. Resolves at the end. */
  subscribe(types: string[], onEvent: () => void, signal: AbortSignal): Promise<void> {
    const params = { subscriptions: types.map((type) => ({ type })) };
    const socket = connect({ path: this.#socket, signal });
    socket.write(`${JSON.stringify({ id: "slashwire", method: "events.subscribe", params })}\n`);
    // The first line only accepts or refuses.
    socket.once("data", () => socket.on("data", onEvent)).on("error", () => {});
    return new Promise((resolve) => socket.on("close", () => resolve()));
  }

  async #exchange(request: string): Promise<string> {
    const socket = connect(this.#socket);
    const deadline = setTimeout(() => socket.destroy(new NoAnswer("Herdr")), ANSWER_DEADLINE_MS);
    // One write and no half-close: Herdr takes the end of input for the client leaving.
    socket.write(request);
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of socket as AsyncIterable<Buffer>) {
        if (socket.bytesRead > MAX_REPLY_BYTES) throw new Error("Herdr's reply is too large.");
        chunks.push(chunk);
        if (chunk.includes("\n")) return Buffer.concat(chunks).toString();
      }
      throw new Error("Herdr closed the connection without a reply.");
    } catch (error) {
      throw meansNoServer(error) ? new SessionStopped("Herdr", this.session) : error;
    } finally {
      clearTimeout(deadline);
    }
  }
}

/**
 * For a call that changes nothing. Herdr sleeps whenever it looks at a new connection before the request is there,
 * a race that no client can be sure to win. Asking again on another connection is quicker than waiting.
 */
export async function soonest<T>(ask: () => Promise<T>): Promise<T> {
  let timers: NodeJS.Timeout[] = [];
  try {
    return await new Promise<T>((resolve, reject) => {
      const attempt = (): void => void ask().then(resolve, reject);
      timers = ASK_AGAIN_AFTER_MS.map((delay) => setTimeout(attempt, delay));
      attempt();
    });
  } finally {
    timers.forEach(clearTimeout);
  }
}

/** The parser's own message would quote the reply, which may hold a screen. */
function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new Error("Herdr's reply is not JSON.");
  }
}

function narrow<T>(schema: z.ZodMiniType<T>, value: unknown): T {
  const parsed = z.safeParse(schema, value);
  if (!parsed.success) throw new Error(`Herdr's reply is not as expected: ${describeIssue(parsed.error)}`);
  return parsed.data;
}
