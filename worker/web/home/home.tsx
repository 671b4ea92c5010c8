import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Host } from "../../../shared/hub-routes.ts";
import type { Api } from "../api.ts";
import { Icon, Logo } from "../icon.tsx";
import { Notice } from "../notice.tsx";
import { DEVICE_LINK } from "../route.ts";
import { useLive } from "../use-live.ts";
import { isTouch } from "../viewport.ts";
import { explain } from "../wording.ts";
import { Machine, REFRESH_MS } from "./machine.tsx";

export function Home({ api, children }: { api: Api; children: ComponentChildren }): VNode {
  const { value, failure } = useLive(api.hosts, () => REFRESH_MS);
  const [waiting, setWaiting] = useState(new Map<string, boolean>());
  const urgency = (host: Host): number => (host.online ? (waiting.get(host.name) ? 2 : 1) : 0);
  // Statuses that cannot be refreshed would mislead, so none are shown.
  const hosts = failure ? undefined : value?.hosts.toSorted((a, b) => urgency(b) - urgency(a));

  return (
    <>
      <header class="bar brand">
        <Logo size={30} />
        <h1 class="grow">slashwire</h1>
        <a class="round" href={DEVICE_LINK} aria-label="This device">
          <Icon name="device" />
        </a>
      </header>
      <main class="scroll">
        {children}
        {failure && <Notice {...explain(failure)} />}
        {!failure && !hosts && <p class="card placeholder loading">Looking for your machines…</p>}
        {hosts?.length === 0 && <Notice calm title="No machines yet" advice="Add one with `slashwire invite NAME`." />}
        {hosts?.map((host) => (
          <Machine
            key={host.name}
            api={api}
            host={host}
            onWaiting={(isWaiting) => setWaiting((before) => new Map(before).set(host.name, isWaiting))}
          />
        ))}
        {hosts && isTouch() && matchMedia("(display-mode: browser)").matches && (
          <a class="hint" href={DEVICE_LINK}>
            Put slashwire on your home screen
          </a>
        )}
      </main>
    </>
  );
}
