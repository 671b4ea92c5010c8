import type { Hub } from "./hub/hub.ts";

export interface Env {
  HUB: DurableObjectNamespace<Hub>;
  /** Signs every token. Replacing it would end them all. */
  SIGNING_SECRET: string;
  /** Makes one owner. Only the Cloudflare login can set a new one, which is how ownership is regained. */
  OWNER_CODE?: string;
  /** Set by `slashwire local`, where a push service may be on loopback. */
  IS_LOCAL?: string;
}
