// A push service on loopback, with the browsers behind it. It checks VAPID, and decrypts with another library than the relay's.
import { createECDH, createPublicKey, randomBytes, randomUUID, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import * as ece from "http_ece";

const DAY_SECONDS = 24 * 60 * 60;
const MAX_BODY_BYTES = 4096;

export async function startPushService(onEnd) {
  const browsers = new Map();
  const server = createServer(async (request, response) => {
    const browser = browsers.get(request.url);
    const body = await buffer(request);
    if (!browser) return response.writeHead(404).end();
    browser.requests.push({ headers: request.headers, body, at: Date.now() });
    if (browser.refusals.length > 0) return response.writeHead(...browser.refusals.shift()).end();
    try {
      checkVapid(request.headers, browser.serverKey);
      browser.messages.push(decrypt(request.headers, body, browser));
      response.writeHead(201).end();
    } catch (error) {
      // Where a test looks for messages, it sees the fault.
      browser.messages.push({ fault: error.message });
      response.writeHead(403).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onEnd(() => void server.close().closeAllConnections());

  /** As `pushManager.subscribe`. Each of `refusals`, a `[status, headers]`, answers one request. */
  function newBrowser(serverKey) {
    const path = `/${randomUUID()}`;
    const privateKey = createECDH("prime256v1");
    const keys = { p256dh: privateKey.generateKeys("base64url"), auth: randomBytes(16).toString("base64url") };
    const subscription = { endpoint: `http://127.0.0.1:${server.address().port}${path}`, expirationTime: null, keys };
    browsers.set(path, { serverKey, privateKey, subscription, requests: [], messages: [], refusals: [] });
    return browsers.get(path);
  }

  /** Turns notifications on for a `client()`. */
  async function subscribe(device) {
    const browser = newBrowser((await device.get("/device/notifications")).body.public_key);
    const { status, body } = await device.post("/device/subscribe", browser.subscription);
    if (status !== 200) throw new Error(body.detail);
    return browser;
  }
  return { newBrowser, subscribe };
}

/** RFC 8292. */
function checkVapid({ authorization, host }, serverKey) {
  const [, header, claims, signature, key] = /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)$/.exec(authorization);
  if (key !== serverKey) throw new Error("The browser subscribed with another key.");
  const point = Buffer.from(key, "base64url");
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString("base64url"));
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signer = { key: publicKey, dsaEncoding: "ieee-p1363" };
  if (!verify("sha256", Buffer.from(`${header}.${claims}`), signer, Buffer.from(signature, "base64url"))) {
    throw new Error("The signature is wrong.");
  }
  const { alg, aud, exp, sub } = Object.assign(
    ...[header, claims].map((part) => JSON.parse(Buffer.from(part, "base64url"))),
  );
  const life = exp - Date.now() / 1000;
  if (
    alg !== "ES256" ||
    aud !== `https://${host}` ||
    !(life > 0 && life <= DAY_SECONDS) ||
    !/^(https|mailto):/.test(sub)
  ) {
    throw new Error(`The claims are wrong: ${JSON.stringify({ alg, aud, exp, sub })}`);
  }
}

/** RFC 8030 and 8291. */
function decrypt(headers, body, { privateKey, subscription }) {
  const isWellFormed =
    headers["content-encoding"] === "aes128gcm" && /^\d+$/.test(headers.ttl) && /^[\w-]{1,32}$/.test(headers.topic);
  if (!isWellFormed || body.length > MAX_BODY_BYTES) throw new Error(`Bad request: ${JSON.stringify(headers)}`);
  return JSON.parse(ece.decrypt(body, { version: "aes128gcm", privateKey, authSecret: subscription.keys.auth }));
}
