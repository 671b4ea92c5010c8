import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Host } from "../../../shared/hub-routes.ts";
import type { PaneList, PaneSummary } from "../../../shared/listing.ts";
import type { Api } from "../api.ts";
import { Notice, Prose } from "../notice.tsx";
import { paneLink } from "../route.ts";
import { Status } from "../status.tsx";
import { useLive } from "../use-live.ts";
import { agentName, explain, folderName, notAnswering, WAKE_HOST } from "../wording.ts";
import { Start } from "./start.tsx";

export const REFRESH_MS = 5_000;

interface Props {
  api: Api;
  host: Host;
  /** The relay does not answer, so nothing here is known to hold. */
  isOutOfReach: boolean;
  /** What it last loaded. */
  shown?: PaneList;
  onLoaded: (panes: PaneList) => void;
}

export function Machine(props: Props): VNode {
  const { host, isOutOfReach } = props;
  return (
    <section class="machine" aria-label={host.name}>
      {host.online ? (
        <OnlineMachine {...props} />
      ) : (
        <>
          <Head host={host} state={isOutOfReach ? "Unknown" : "Offline"} />
          <p class="card placeholder">
            <Prose text={`${lastSeen(host.last_seen)} ${WAKE_HOST}`} />
          </p>
        </>
      )}
      {host.online && host.can_run && <Start api={props.api} host={host.name} />}
    </section>
  );
}

function Head({ host, state }: { host: Host; state: string }): VNode {
  return (
    <div class="machine-head">
      <h2 class="line">{host.name}</h2>
      {host.online && !host.can_run && <span class="badge">list only</span>}
      <span class="status" data-status={state.toLowerCase()}>
        {state}
      </span>
    </div>
  );
}

/** Each machine loads its own panes, so a slow one holds up no other. */
function OnlineMachine({ api, host, isOutOfReach, shown, onLoaded }: Props): VNode {
  const { value, failure } = useLive(
    () => api.panes(host.name),
    () => REFRESH_MS,
  );
  useLayoutEffect(() => value && onLoaded(value), [value]);
  const isUnknown = isOutOfReach || failure?.code === "unreachable";
  const list = value ?? shown;

  return (
    <>
      <Head host={host} state={isUnknown ? "Unknown" : failure ? "Not answering" : "Online"} />
      {list && <Panes host={host.name} list={list} isStale={isOutOfReach || failure !== undefined} />}
      {!list && failure && <Notice {...explain(failure)} />}
      {!list && !failure && <p class="card placeholder loading">Looking for agents…</p>}
    </>
  );
}

/** Stale rows keep their places and lose their statuses, which would mislead. */
function Panes({ host, list, isStale }: { host: string; list: PaneList; isStale: boolean }): VNode {
  // The rest keep the host's order, so that rows do not move under a finger whenever an agent starts or stops working.
  const panes = list.panes.toSorted((a, b) => Number(isWaiting(b)) - Number(isWaiting(a)));
  return (
    <>
      {panes.length > 0 && (
        <ul class="card">
          {panes.map((pane) => (
            <li key={pane.pane}>
              <PaneRow host={host} pane={isStale ? { ...pane, status: "unknown" } : pane} />
            </li>
          ))}
        </ul>
      )}
      {list.unanswered && <Notice {...notAnswering(list.unanswered)} />}
      {panes.length === 0 && !list.unanswered && (
        <p class="card placeholder">No agents are running. Start one in tmux or Herdr.</p>
      )}
    </>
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

export function isWaiting(pane: PaneSummary): boolean {
  return pane.status === "blocked";
}

function lastSeen(time: string | null): string {
  if (time === null) return "It has not connected yet.";
  return `Last seen ${new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}.`;
}
