import type { Agent } from "node:http";
import { getProxyForUrl } from "proxy-from-env";

/** The tunnel that HTTPS_PROXY and NO_PROXY ask for. Plain HTTP is loopback only, and a proxy would see its token. */
export async function proxyAgentFor(url: URL): Promise<Agent | undefined> {
  const proxy = url.protocol === "https:" && getProxyForUrl(url.href);
  if (!proxy) return undefined;
  const { HttpsProxyAgent } = await import("https-proxy-agent");
  return new HttpsProxyAgent(proxy);
}
