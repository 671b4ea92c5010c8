import { once } from "node:events";
import type { Agent } from "node:http";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { json, text } from "node:stream/consumers";
import { getProxyForUrl } from "proxy-from-env";
import * as z from "zod/mini";
import { ApiError, dailyLimit, messageOf } from "../../shared/errors.ts";
import { HUB_ROUTES, type HubOperation } from "../../shared/hub-routes.ts";
import { isDailyLimitPage } from "../../shared/limits.ts";
import { ErrorBody, type InputOf, type OutputOf } from "../../shared/routes.ts";
import { isSafeForTokens } from "../../shared/urls.ts";
import { parseInput } from "../../shared/validate.ts";
import { USER_AGENT } from "../../shared/version.ts";
import { parseJson } from "../system/parsers.ts";
import { UserError } from "../system/user-error.ts";

const TIMEOUT_MS = 15_000;

type Routes = typeof HUB_ROUTES;

export interface Access {
  url: string;
  token: string;
}

/** The relay gave no answer, or something else answered in its place. */
export class Unreachable extends UserError {}

/** Calls one of the hub's own routes. Its refusal is thrown as an ApiError. */
export async function callHub<Op extends HubOperation>(
  { url, token }: Access,
  operation: Op,
  input: InputOf<Routes[Op]>,
): Promise<OutputOf<Routes[Op]>> {
  const route = HUB_ROUTES[operation];
  const fields: Record<string, unknown> = parseInput(route.input, input);
  const target = relayUrl(
    url,
    route.path.replace(/:(\w+)/, (_, name) => String(fields[name])),
  );
  try {
    const response = await sendRequest(
      target,
      { method: route.method, headers: { authorization: `Bearer ${token}`, "content-type": "application/json" } },
      route.method === "POST" ? JSON.stringify(fields) : undefined,
    );
    if (response.statusCode !== 200) throw await readRefusal(response);
    return z.parse(route.output, await json(response)) as OutputOf<Routes[Op]>;
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new Unreachable(`Cannot reach the relay at ${url}: ${describeFailure(error)}`);
  }
}

/** Node's own `fetch` would ignore HTTPS_PROXY. */
export async function sendRequest(
  url: URL,
  { method, headers }: { method?: string; headers: http.OutgoingHttpHeaders },
  body?: string,
): Promise<IncomingMessage> {
  const request = (url.protocol === "https:" ? https : http).request(url, {
    method,
    headers: { ...headers, "user-agent": USER_AGENT },
    agent: (await proxyAgentFor(url)) ?? false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const [response] = await once(request.end(body), "response");
  return response;
}

export function relayUrl(base: string, path: string): URL {
  const url = new URL(path, base);
  if (!isSafeForTokens(url))
    throw new UserError(`${url.origin} is not https, and tokens travel in the clear only on loopback.`);
  return url;
}

/** An ApiError if the relay itself refused. A proxy's or a portal's page says nothing about the token. */
export async function readRefusal(response: IncomingMessage): Promise<Error> {
  const body = await text(response).catch(() => "");
  if (isDailyLimitPage(response.statusCode, body)) return dailyLimit();
  const { data } = ErrorBody.safeParse(parseJson(body).value);
  return data ? ApiError.fromBody(data) : new Error(`HTTP ${response.statusCode} from something other than slashwire`);
}

export function isDeadToken(error: unknown): boolean {
  return error instanceof ApiError && (error.code === "unauthorized" || error.code === "wrong_role");
}

export function describeFailure(error: unknown): string {
  // Node tries each address of a name, and leaves the message of the combined error empty.
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

/** The tunnel that HTTPS_PROXY and NO_PROXY ask for. Plain HTTP is loopback only, and a proxy would see its token. */
export async function proxyAgentFor(url: URL): Promise<Agent | undefined> {
  const proxy = url.protocol === "https:" && getProxyForUrl(url.href);
  if (!proxy) return undefined;
  const { HttpsProxyAgent } = await import("https-proxy-agent");
  return new HttpsProxyAgent(proxy);
}
