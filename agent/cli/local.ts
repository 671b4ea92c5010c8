import { callHub } from "../host/hub-client.ts";
import { keepHeapSmall, serve } from "../host/serve.ts";
import { createPanes } from "../panes/index.ts";
import type { HostContext } from "../run/requests.ts";
import { type LocalRelay, startLocalRelay } from "../setup/local-relay.ts";
import { readConfig, readLocalState } from "../system/config.ts";
import { log } from "../system/log.ts";
import { UserError } from "../system/user-error.ts";
import { stopRequested } from "./connect.ts";
import { requireKind } from "./list.ts";
import { type JsonOption, print } from "./output.ts";

interface LocalOptions extends JsonOption {
  port?: number;
  agent: string;
  allowRun?: boolean;
}

export async function local(options: LocalOptions): Promise<void> {
  await requireKind(options.agent);
  keepHeapSmall();
  const stop = stopRequested();
  const host: HostContext = {
    panes: createPanes({ here: { kind: options.agent, cwd: process.cwd() } }),
    settings: () => ({ ...readConfig(), allow_run: readLocalState()?.allow_run ?? false }),
  };

  const relay = await startLocalRelay(options.allowRun === true, stop, options.port);
  const relayGone = new AbortController();
  try {
    await new Promise<void>((online, failed) => {
      // The relay stays up for the other hosts if this one is revoked or replaced.
      serve(host, relay.enrolment, relayGone.signal, online).then(
        (reason) =>
          reason &&
          log("stopped", { reason: "This host was revoked or replaced. Restart `slashwire local` to come back." }),
        failed,
      );
      void relay.ended.then(() => online());
    });
    if (!stop.aborted) await announce(relay, host, options);
    const errors = await relay.ended;
    if (!stop.aborted) throw new UserError(`The relay stopped. ${errors}`);
  } finally {
    relayGone.abort();
    await relay.stop();
  }
}

async function announce(relay: LocalRelay, host: HostContext, options: JsonOption): Promise<void> {
  const { url, deviceToken: token } = relay;
  const page = options.json ? undefined : await callHub({ url, token }, "copyDevice", {});
  print(options, { url, token }, () => [
    `slashwire is running at ${url}. Ctrl-C stops it.`,
    "",
    "List this folder's commands:",
    `  curl -H 'Authorization: Bearer ${token}' '${url}/hosts/${relay.enrolment.name}/commands?pane=here'`,
    "",
    "Open the page, signed in (the link works once, for 10 minutes):",
    `  ${page?.link}`,
    "",
    host.settings().allow_run ? "Running commands is allowed." : "It only lists. To run commands too, add --allow-run.",
  ]);
}
