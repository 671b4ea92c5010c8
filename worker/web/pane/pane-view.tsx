import type { VNode } from "preact";
import type { PaneSummary } from "../../../shared/listing.ts";
import { type Api, Failure } from "../api.ts";
import { Bar } from "../bar.tsx";
import { Notice } from "../notice.tsx";
import { paneLink } from "../route.ts";
import { useLive } from "../use-live.ts";
import { ALLOW_HOST, allowDevice, explain, notAnswering } from "../wording.ts";
import { ListOnlyPane } from "./list-only-pane.tsx";
import { RunningPane } from "./running-pane.tsx";

/** How soon the view notices that running was allowed. The screen has a faster beat of its own. */
const REFRESH_MS = 10_000;

const ALLOW_HERE =
  "This is a folder, with no terminal behind it. To run commands, start the agent in tmux or Herdr, and run `slashwire allow-run on`.";

interface Props {
  api: Api;
  hostName: string;
  paneId: string;
}

interface Details {
  pane: PaneSummary;
  /** Set when the pane can only be listed. */
  howToAllow?: string;
}

export function PaneView(props: Props): VNode {
  const { api, hostName, paneId } = props;
  const { value, failure, reload } = useLive(
    () => loadDetails(props),
    () => REFRESH_MS,
  );

  // Once open, a pane stays so through failures, which would otherwise take the composer from under the user's thumb.
  if (value) {
    const place = { api: api.pane(hostName, paneId), id: paneLink(hostName, paneId), hostName, pane: value.pane };
    if (value.howToAllow) return <ListOnlyPane {...place} howToAllow={value.howToAllow} failure={failure} />;
    return <RunningPane {...place} onChanged={reload} />;
  }
  return (
    <>
      <Bar title={paneId} subtitle={hostName} />
      <main class="scroll">
        {failure ? <Notice {...explain(failure)} /> : <p class="card placeholder loading">Opening the pane…</p>}
      </main>
    </>
  );
}

async function loadDetails({ api, hostName, paneId }: Props): Promise<Details> {
  const [{ panes, unanswered }, { hosts }] = await Promise.all([api.panes(hostName, paneId), api.hosts()]);
  const pane = panes.find((each) => each.pane === paneId);
  if (!pane && unanswered) throw new Failure(504, { error: "internal", detail: `${notAnswering(unanswered).title}.` });
  if (!pane) throw new Failure(404, { error: "pane_not_found" });
  if (paneId === "here") return { pane, howToAllow: ALLOW_HERE };
  if (hosts.find((host) => host.name === hostName)?.can_run) return { pane };
  const { list_only, name } = await api.device();
  return { pane, howToAllow: list_only ? allowDevice(name) : ALLOW_HOST };
}
