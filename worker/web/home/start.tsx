// Starting an agent on one machine: a folder, a kind, and one tap.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { StartOptions } from "../../../shared/starting.ts";
import { type Api, asFailure, type Failure } from "../api.ts";
import { Button } from "../button.tsx";
import { Notice } from "../notice.tsx";
import { paneLink } from "../route.ts";
import { explain, folderName } from "../wording.ts";

interface Props {
  api: Api;
  host: string;
}

export function Start(props: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="start">
      <Button class="link" expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        Start an agent
      </Button>
      {isOpen && <Sheet {...props} />}
    </div>
  );
}

function Sheet({ api, host }: Props): VNode {
  const [options, setOptions] = useState<StartOptions>();
  const [failure, setFailure] = useState<Failure>();
  const [choice, setChoice] = useState<{ cwd?: string; kind?: string }>({});
  const [isBusy, setBusy] = useState(false);
  // A second tap after a lost reply finds the pane that the first one opened.
  const key = useRef<string | undefined>(undefined);
  useEffect(() => void api.startOptions(host).then(setOptions, setFailure), []);

  const notice = failure && <Notice {...explain(failure)} />;
  if (!options) return notice ?? <p class="card placeholder loading">Looking for folders…</p>;
  const { kinds, folders } = options;
  const folder = folders.find(({ cwd }) => cwd === choice.cwd) ?? folders[0];
  const kind = kinds.find(({ agent_kind }) => agent_kind === (choice.kind ?? folder?.agent_kind)) ?? kinds[0];
  if (!kind) return <Notice calm title="No agent is installed on this machine" />;
  if (!folder) return <Notice calm title="No folders yet" advice="Run `slashwire start` in one, on that machine." />;
  const request = { agent_kind: kind.agent_kind, cwd: folder.cwd };

  function choose(change: typeof choice): void {
    key.current = undefined;
    setChoice({ ...choice, ...change });
  }

  async function start(): Promise<void> {
    if (isBusy) return;
    setBusy(true);
    setFailure(undefined);
    key.current ??= crypto.randomUUID();
    try {
      location.hash = paneLink(host, (await api.start(host, request, key.current)).pane);
    } catch (error) {
      setFailure(asFailure(error));
    }
    setBusy(false);
  }

  return (
    <fieldset class="card" disabled={isBusy}>
      <select aria-label="Folder" value={folder.cwd} onChange={(event) => choose({ cwd: event.currentTarget.value })}>
        {folders.map(({ cwd }) => (
          <option key={cwd} value={cwd}>
            {folderName(cwd)} · {cwd}
          </option>
        ))}
      </select>
      <select
        aria-label="Agent"
        value={kind.agent_kind}
        onChange={(event) => choose({ kind: event.currentTarget.value })}
      >
        {kinds.map(({ agent_kind, agent_name }) => (
          <option key={agent_kind} value={agent_kind}>
            {agent_name}
          </option>
        ))}
      </select>
      {notice}
      <Button class="button primary" busy={isBusy} onClick={start}>
        {isBusy ? "Starting…" : "Start"}
      </Button>
    </fieldset>
  );
}
