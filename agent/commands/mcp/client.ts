// One short conversation with an MCP server. The SDK is heavy, so this module is imported only when one is configured.
import {
  Client,
  type GetPromptResult,
  type Prompt,
  ProtocolError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { VERSION } from "../../../shared/version.ts";
import type { McpServer } from "../../system/config.ts";
import { ServerProcess } from "./server-process.ts";

/** Leaves the rest of a listing's 10 seconds for the disk and the link. */
export const DEADLINE_MS = 7_000;
const GOODBYE_MS = 1_000;
/** Output is parsed on the thread that serves every pane. A short line costs far more than its bytes, so both count. */
export const MAX_OUTPUT = { bytes: 8 * 2 ** 20, lines: 2_000 };

class TooMuchOutput extends Error {}

/** The SDK follows the pages, up to 64 of them. */
export function listPrompts(server: McpServer): Promise<Prompt[]> {
  return converse(server, async (client) => (await client.listPrompts()).prompts);
}

export function getPrompt(server: McpServer, name: string, args: Record<string, string>): Promise<GetPromptResult> {
  return converse(server, (client) => client.getPrompt({ name, arguments: args })).catch((error) => {
    // This goes to the device. Anything but the server's own refusal may quote a URL that holds a token.
    throw error instanceof ProtocolError || error instanceof TooMuchOutput
      ? error
      : new Error("the MCP server did not answer. Run `slashwire doctor` on the host");
  });
}

async function converse<T>(server: McpServer, ask: (client: Client) => Promise<T>): Promise<T> {
  // Without an empty logger, the SDK writes to the console, in the midst of `--json` output.
  const client = new Client({ name: "slashwire", version: VERSION }, { logger: {} });
  const limit = new OutputLimit();
  const transport =
    "url" in server
      ? new StreamableHTTPClientTransport(new URL(server.url), {
          requestInit: { headers: server.headers },
          fetch: limitedFetch(limit),
        })
      : new ServerProcess(server, (chunk) => limit.admit(chunk.length, countLines(chunk)));
  const answer = client.connect(transport).then(() => ask(client));
  try {
    return await within(DEADLINE_MS, Promise.race([answer, limit.exceeded]));
  } catch (error) {
    throw (transport instanceof ServerProcess && transport.failure) || error;
  } finally {
    if ("terminateSession" in transport) await within(GOODBYE_MS, transport.terminateSession()).catch(() => {});
    await transport.close();
  }
}

/** How much one conversation may still send. */
class OutputLimit {
  readonly #left = { ...MAX_OUTPUT };
  #reject?: (error: Error) => void;
  readonly exceeded = new Promise<never>((_, reject) => {
    this.#reject = reject;
  });

  admit(bytes: number, lines: number): boolean {
    this.#left.bytes -= bytes;
    this.#left.lines -= lines;
    if (this.#left.bytes >= 0 && this.#left.lines >= 0) return true;
    const most = this.#left.bytes < 0 ? `${MAX_OUTPUT.bytes / 2 ** 20} MiB` : `${MAX_OUTPUT.lines} lines`;
    this.#reject?.(new TooMuchOutput(`the MCP server sent more than ${most}`));
    return false;
  }
}

function limitedFetch(limit: OutputLimit): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    // A server can have the client reconnect without pause, so even an empty reply counts.
    limit.admit(0, 1);
    if (!response.body) return response;
    // A JSON body is parsed in one go, however it is laid out.
    const isParsedByLine = /text\/event-stream/i.test(response.headers.get("content-type") ?? "");
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        if (limit.admit(chunk.length, isParsedByLine ? countLines(chunk) : 0)) stream.enqueue(chunk);
        else stream.error(new TooMuchOutput());
      },
    });
    return new Response(response.body.pipeThrough(meter), response);
  };
}

/** An event stream may end its lines with CR, LF or both. */
function countLines(chunk: Uint8Array): number {
  return (
    Buffer.from(chunk)
      .toString("latin1")
      .match(/\r\n?|\n/g)?.length ?? 0
  );
}

function within<T>(milliseconds: number, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer within ${milliseconds / 1000} s`)), milliseconds);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
