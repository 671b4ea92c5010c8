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

/** The SDK follows the pages, up to 64 of them. */
export function listPrompts(server: McpServer): Promise<Prompt[]> {
  return converse(server, async (client) => (await client.listPrompts()).prompts);
}

export function getPrompt(server: McpServer, name: string, args: Record<string, string>): Promise<GetPromptResult> {
  return converse(server, (client) => client.getPrompt({ name, arguments: args })).catch((error) => {
    // This goes to the device. Anything but the server's own refusal may quote a URL that holds a token.
    throw error instanceof ProtocolError
      ? error
      : new Error("the MCP server did not answer. Run `slashwire doctor` on the host");
  });
}

async function converse<T>(server: McpServer, ask: (client: Client) => Promise<T>): Promise<T> {
  // Without an empty logger, the SDK writes to the console, in the midst of `--json` output.
  const client = new Client({ name: "slashwire", version: VERSION }, { logger: {} });
  const transport =
    "url" in server
      ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
      : new ServerProcess(server);
  const answer = client.connect(transport).then(() => ask(client));
  try {
    return await within(DEADLINE_MS, answer);
  } finally {
    if ("terminateSession" in transport) await within(GOODBYE_MS, transport.terminateSession()).catch(() => {});
    await transport.close();
  }
}

function within<T>(milliseconds: number, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer within ${milliseconds / 1000} s`)), milliseconds);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
