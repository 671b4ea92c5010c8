// MCP servers for tests, as entries of the host's `mcp_servers`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { pipeline, Readable } from "node:stream";
import { json } from "node:stream/consumers";

const EVERYTHING = resolve("node_modules/@modelcontextprotocol/server-everything/dist/index.js");

/** The reference server would listen on every interface. This keeps it on loopback, and reports its port. */
const ON_LOOPBACK = `
  import { Server } from "node:net";
  const { listen } = Server.prototype;
  Server.prototype.listen = function () {
    return listen.call(this, 0, "127.0.0.1", () => process.send(this.address().port));
  };`;

export const everythingOverStdio = () => ({ command: process.execPath, args: [EVERYTHING, "stdio"] });

export async function everythingOverHttp(onEnd) {
  const preload = `data:text/javascript,${encodeURIComponent(ON_LOOPBACK)}`;
  const server = spawn(process.execPath, ["--import", preload, EVERYTHING, "streamableHttp"], {
    env: {},
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  onEnd(() => void server.kill("SIGKILL"));
  const [port] = await once(server, "message");
  return { url: `http://127.0.0.1:${port}/mcp` };
}

/** A server on loopback whose `methods` map a request's parameters and headers to its result. */
export async function scriptedServer(onEnd, methods) {
  const initialize = ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { prompts: {} },
    serverInfo: { name: "scripted", version: "1" },
  });
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const { id, method, params = {} } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    const answer = { initialize, ...methods }[method];
    if (!answer) return response.writeHead(500).end(`Cannot serve ${request.url}`);
    const result = await answer(params, request.headers);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  return listen(server, onEnd);
}

/** Answers with `text` over and over, until the client hangs up. */
export async function floodingServer(onEnd, type, text) {
  const chunk = text.repeat(Math.ceil(2 ** 16 / text.length));
  const { promise: hungUp, resolve: onHangUp } = Promise.withResolvers();
  const server = createServer((_request, response) => {
    const flood = new Readable({ read: () => flood.push(chunk) });
    pipeline(flood, response.writeHead(200, { "content-type": type }), onHangUp);
  });
  return { server: await listen(server, onEnd), hungUp };
}

async function listen(server, onEnd) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onEnd(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp` };
}
