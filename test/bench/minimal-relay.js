// The least that a relay through a Durable Object can do: one socket, no token, no routing and no deadline.
const ID_LENGTH = 36;

export class Hub {
  waiting = new Map();

  constructor(state) {
    this.state = state;
  }

  async fetch(request) {
    if (request.headers.has("upgrade")) {
      const [client, server] = Object.values(new WebSocketPair());
      this.state.acceptWebSocket(server);
      return new Response(null, { status: 101, webSocket: client });
    }
    const id = crypto.randomUUID();
    this.state.getWebSockets()[0].send(JSON.stringify({ id, url: request.url }));
    return new Response(await new Promise((resolve) => this.waiting.set(id, resolve)));
  }

  webSocketMessage(_socket, message) {
    const id = new TextDecoder().decode(new Uint8Array(message, 0, ID_LENGTH));
    this.waiting.get(id)(new Uint8Array(message, ID_LENGTH));
    this.waiting.delete(id);
  }
}

export default { fetch: (request, env) => env.HUB.getByName("main").fetch(request) };
