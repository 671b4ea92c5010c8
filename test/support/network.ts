// Things that stand between a host and its relay, all on loopback.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import { join } from "node:path";
import tls from "node:tls";

/** Listens on a free port until `onEnd`, and returns the port. */
export async function listen(server, onEnd) {
  const sockets = new Set();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  });
  onEnd(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

function splice(socket, port) {
  const upstream = net.connect({ port, host: "127.0.0.1", noDelay: true });
  for (const [from, to] of [
    [socket, upstream],
    [upstream, socket],
  ]) {
    from.pipe(to);
    from.on("error", () => {}).on("close", () => to.end());
  }
  return upstream;
}

/** A router in front of `url`. `stall` leaves its open connections half-open and silent, and returns their undoing. */
export async function router(url, onEnd) {
  const pairs = new Set();
  let outage = null;
  const server = net.createServer({ noDelay: true }, async (socket) => {
    socket.on("error", () => {});
    await outage?.promise;
    const pair = [socket, splice(socket, new URL(url).port)];
    pairs.add(pair);
    socket.on("close", () => pairs.delete(pair));
  });
  onEnd(() => {
    for (const socket of [...pairs].flat()) socket.destroy();
  });
  return {
    url: `http://127.0.0.1:${await listen(server, onEnd)}`,
    /** With `andNew`, connections that are made meanwhile wait too. */
    stall({ andNew = false } = {}) {
      if (andNew) outage = Promise.withResolvers();
      const stalled = [...pairs].flat();
      for (const socket of stalled) socket.pause();
      return () => {
        outage?.resolve();
        for (const socket of stalled) socket.resume();
      };
    },
  };
}

/** Ends TLS for `hostname` and passes the bytes to the relay on `relayPort()`. Clients must trust the file `certificate`. */
export async function tlsFront(folder, hostname, relayPort, onEnd) {
  const [key, certificate] = [join(folder, "front.key"), join(folder, "front.pem")];
  const request = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=front -addext subjectAltName=DNS:${hostname}`;
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], { stdio: "ignore" });

  const server = tls.createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (socket) => {
    socket.on("error", () => {});
    socket.once("data", (head) => {
      socket.pause();
      socket.unshift(
        Buffer.from(head.toString("latin1").replace("\r\n", "\r\nX-Forwarded-Proto: https\r\n"), "latin1"),
      );
      splice(socket, relayPort());
    });
  });
  return { port: await listen(server, onEnd), certificate };
}

/** An HTTPS proxy that tunnels to the loopback ports in `routes`, keyed by `host:port`, and to nothing else. */
export async function httpsProxy(routes, onEnd) {
  const tunnels = [];
  const server = http.createServer((_request, response) => response.writeHead(403).end());
  server.on("connect", (request, socket) => {
    tunnels.push(request.url);
    if (!routes[request.url]) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    splice(socket, routes[request.url]);
  });
  return { url: `http://127.0.0.1:${await listen(server, onEnd)}`, tunnels };
}
