import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Host } from "../../../shared/hub-routes.ts";
import type { PaneList } from "../../../shared/listing.ts";
import type { Api } from "../api.ts";
import { Icon, Logo } from "../icon.tsx";
import { Notice } from "../notice.tsx";
import { DEVICE_LINK } from "../route.ts";
import { useLive } from "../use-live.ts";
import { isTouch } from "../viewport.ts";
import { explain } from "../wording.ts";
import { isWaiting, Machine, REFRESH_MS } from "./machine.tsx";

/** The list as it was left. Going back shows the same rows in the same place while they are read again. */
interface Shown {
  hosts?: Host[];
  panes: Map<string, PaneList>;
  scrollTop: number;
}

const left = new WeakMap<Api, Shown>();

export function Home({ api, children }: { api: Api; children: ComponentChildren }): VNode {
  const before = left.get(api);
  const { value, failure } = useLive(api.hosts, () => REFRESH_MS);
  const [panes, setPanes] = useState(before?.panes ?? new Map<string, PaneList>());
  const urgency = ({ name, online }: Host): number => (online ? (panes.get(name)?.panes.some(isWaiting) ? 2 : 1) : 0);
  const hosts = (value?.hosts ?? before?.hosts)?.toSorted((a, b) => urgency(b) - urgency(a));

  const list = useRef<HTMLElement>(null);
  const remember = (): unknown => left.set(api, { hosts, panes, scrollTop: list.current?.scrollTop ?? 0 });
  useLayoutEffect(() => list.current?.scrollTo(0, before?.scrollTop ?? 0), []);
  useLayoutEffect(() => void remember());

  return (
    <>
      <header class="bar brand">
        <Logo size={30} />
        <h1 class="grow">slashwire</h1>
        <a class="round" href={DEVICE_LINK} aria-label="This device">
          <Icon name="device" />
        </a>
      </header>
      <main class="scroll" ref={list} onScroll={remember}>
        {children}
        {!failure && !hosts && <p class="card placeholder loading">Looking for your machines…</p>}
        {hosts?.length === 0 && <Notice calm title="No machines yet" advice="Add one with `slashwire invite NAME`." />}
        {hosts?.map((host) => (
          <Machine
            key={host.name}
            api={api}
            host={host}
            isOutOfReach={failure !== undefined}
            shown={panes.get(host.name)}
            onLoaded={(loaded) => setPanes((known) => new Map(known).set(host.name, loaded))}
          />
        ))}
        {hosts && isTouch() && matchMedia("(display-mode: browser)").matches && (
          <a class="hint" href={DEVICE_LINK}>
            Put slashwire on your home screen
          </a>
        )}
      </main>
      {failure && (
        // Below the list, where it moves no row.
        <footer class="below">
          <Notice {...explain(failure)} />
        </footer>
      )}
    </>
  );
}
