import manifest from "../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** Node sends none, and Cloudflare's bot checks may turn away a request without one. */
export const USER_AGENT = `slashwire/${VERSION}`;
