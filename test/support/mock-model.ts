import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { MOCK_REPLY, PROTOCOLS } from "./mock-model-protocols.ts";

const TEXT_KEYS = ["text", "content", "output"];

/** A model on loopback. It is also the agents' proxy, and as such lets nothing through. */
export async function startMockModel(onEnd) {
  /** One `{text, body}` for each turn. `text` is all that the agent added since the model last spoke. */
  const requests = [];
  /** The outside hosts that an agent asked the proxy for. */
  const refused = [];
  const replies = [];
  let held;

  async function takeTurn(protocol, body) {
    const messages = protocol.messages(body);
    const added = messages.slice(messages.findLastIndex(protocol.isFromModel) + 1);
    const turn = requests.push({ text: textsIn(added).join("\n"), body });
    await held?.promise;
    const { shell, ...reply } = replies.shift() ?? {};
    if (shell) return { ...reply, ...protocol.shellCall(body, shell) };
    return reply.tool || reply.bare
      ? reply
      : { ...reply, text: `${reply.text ? `${reply.text}\n\n` : ""}${MOCK_REPLY} ${turn}.` };
  }

  async function answer(request, response) {
    if (!request.url.startsWith("/")) refused.push(new URL(request.url).host);
    const protocol = PROTOCOLS.find(({ path }) => path.test(request.url.split("?")[0]));
    if (!protocol) return response.writeHead(404).end();

    const body = JSON.parse(await readText(request));
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    // Side requests, such as the one for a title, carry no tools.
    const reply = body.tools?.length > 0 ? await takeTurn(protocol, body) : { text: "Mock title" };
    for (const event of protocol.stream(body, reply)) {
      if (response.destroyed) return;
      response.write(event);
      if (reply.pace) await reply.pace(event);
    }
    response.end();
  }

  // An agent that is interrupted or killed drops its request halfway.
  const server = createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  server.on("connect", (request, socket) => {
    refused.push(request.url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onEnd(() => {
    server.close().closeAllConnections();
  });

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    refused,
    /** Keeps turns open, so that the agent is busy, until the returned function is called. */
    hold() {
      held = Promise.withResolvers();
      return held.resolve;
    },
    /** Answers the next turn with a shell tool call. One that writes raises the agent's permission dialog. */
    callShell(command) {
      replies.push({ shell: command });
    },
    /**
     * Scripts the next turn: `{text}`, which the usual reply follows unless it is `bare`, `{tool, input}` or `{shell}`. Each may have
     * `thinking`, and `pace`, which is awaited after each event. Text is streamed a line to an event.
     */
    reply(reply) {
      replies.push(reply);
    },
    /** Undoes all of these. */
    reset() {
      held?.resolve();
      replies.length = 0;
    },
  };
}

/** Variables that send whatever is bound for the outside to the mock at `url`, which refuses it. */
export const confinedTo = (url) => ({
  HTTP_PROXY: url,
  HTTPS_PROXY: url,
  NO_PROXY: "127.0.0.1,localhost",
  GIT_ALLOW_PROTOCOL: "file",
});

/** The prose and tool output of some messages, without their roles, types and ids. */
function textsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    typeof inner === "string" && TEXT_KEYS.includes(key) ? [inner] : textsIn(inner),
  );
}
