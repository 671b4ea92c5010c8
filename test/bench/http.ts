// Node's own client adds far less to a request than `fetch` does.
import { Agent, request } from "node:http";
import { REQUEST_BURST } from "../../shared/limits.ts";

const agent = new Agent({ keepAlive: true });

/** Resolves to the body's bytes, as they came. Anything but 200 is an error, so that a refusal is never timed. */
export function send(url, token, { gzip = false, body = undefined } = {}) {
  const headers = {
    authorization: `Bearer ${token}`,
    ...(gzip && { "accept-encoding": "gzip" }),
    ...(body && { "content-type": "application/json" }),
  };
  return new Promise((resolve, reject) => {
    request(url, { agent, headers, method: body ? "POST" : "GET" }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => {
        if (response.statusCode === 200) resolve(Buffer.concat(chunks));
        else reject(new Error(`${url} answered ${response.statusCode}: ${Buffer.concat(chunks)}`));
      });
    })
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });
}

/** Like `send`, but shares the requests among enough new devices to stay under the rate limit. */
export async function sender(requests, pair) {
  const tokens = [];
  while (tokens.length * REQUEST_BURST <= requests) tokens.push(await pair(`device-${tokens.length}`));
  let sent = 0;
  return (url, options = {}) => send(url, tokens[sent++ % tokens.length], options);
}
