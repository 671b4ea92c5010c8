import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Host } from "../../../shared/hub-routes.ts";
import type { PaneSummary } from "../../../shared/listing.ts";
import type { Api } from "../api.ts";
import { Notice, Prose } from "../notice.tsx";
import { paneLink } from "../route.ts";
import { Status } from "../status.tsx";
import { useLive } from "../use-live.ts";
import { agentName, explain, folderName, WAKE_HOST } from "../wording.ts";
import { Start } from "./start.tsx";

export const REFRESH_MS = 5_000;

interface Props {
  api: Api;
  host: Host;
  /** Told whether any of its panes waits for input. */
  onWaiting: (isWaiting: boolean) => void;
}

export function Machine(props: Props): VNode {
  const { name, online, can_run, last_seen } = props.host;
  return (
    <section class="machine" aria-label={name}>
      <div class="machine-head">
        <h2 class="line">{name}</h2>
        {online && !can_run && <span class="badge">list only</span>}
        <span class="status" data-status={online ? "online" : "offline"}>
          {online ? "Online" : "Offline"}
        </span>
      </div>
      {online ? (
        <Panes {...props} />
      ) : (
        <p class="card placeholder">
          <Prose text={`${lastSeen(last_seen)} ${WAKE_HOST}`} />
        </p>
      )}
      {online && can_run && <Start api={props.api} host={name} />}
    </section>
  );
}

/** Each machine loads its own panes, so a slow one holds up no other. */
function Panes({ api, host, onWaiting }: Props): VNode {
  const { value, failure } = useLive(
    () => api.panes(host.name),
    () => REFRESH_MS,
  );
  const anyWaiting = !failure && value?.panes.some(isWaiting) === true;
  useLayoutEffect(() => onWaiting(anyWaiting), [anyWaiting]);

  if (failure) return <Notice {...explain(failure)} />;
  if (!value) return <p class="card placeholder loading">Looking for agents…</p>;
  if (value.panes.length === 0)
    return <p class="card placeholder">No agents are running. Start one in tmux or Herdr.</p>;
  // The rest keep the host's order, so that rows do not move under a finger whenever an agent starts or stops working.
  const panes = value.panes.toSorted((a, b) => Number(isWaiting(b)) - Number(isWaiting(a)));
  return (
    <ul class="card">
      {panes.map((pane) => (
        <li key={pane.pane}>
          <PaneRow host={host.name} pane={pane} />
        </li>
      ))}
    </ul>
  );
}

function PaneRow({ host, pane }: { host: string; pane: PaneSummary }): VNode {
  const folder = folderName(pane.cwd);
  return (
    <a class="pane-row" href={paneLink(host, pane.pane)}>
      <span class="line name">{folder}</span>
      {pane.pane === "here" ? <span class="badge">list only</span> : <Status status={pane.status} />}
      <span class="line about">
        <b>{agentName(pane)}</b> · {pane.label && pane.label !== folder ? pane.label : pane.pane}
      </span>
      <span class="line path">
        <bdi dir="ltr">{pane.cwd}</bdi>
      </span>
    </a>
  );
}

function isWaiting(pane: PaneSummary): boolean {
  return pane.status === "blocked";
}

function lastSeen(time: string | null): string {
  if (time === null) return "It has not connected yet.";
  return `Last seen ${new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}.`;
}
