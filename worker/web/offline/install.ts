interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(): string }): { createScriptURL(url: string): string };
}

const SCRIPT = "/service-worker.js";

/** Without this, an installed copy that is opened offline shows only the browser's own error. */
export function installOfflinePage(): void {
  const { trustedTypes } = window as { trustedTypes?: TrustedTypes };
  const policy = trustedTypes?.createPolicy("service-worker", { createScriptURL: () => SCRIPT });
  // Private windows may have no service workers or refuse them, and the page works without.
  navigator.serviceWorker?.register(policy?.createScriptURL(SCRIPT) ?? SCRIPT).catch(() => {});
}
