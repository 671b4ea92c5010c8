// The pane's files, offered after an @.
import type { RefObject, VNode } from "preact";
import { useEffect, useImperativeHandle, useState } from "preact/hooks";
import type { PaneApi } from "../api.ts";
import { Button } from "../button.tsx";
import { folderName } from "../wording.ts";
import type { TypeaheadKeys } from "./typeahead.tsx";

/** Each request lists the whole folder, so it waits for a pause in the typing. */
const PAUSE_MS = 120;
const SHOWN = 8;

interface Props {
  api: PaneApi;
  query: string;
  keys: RefObject<TypeaheadKeys | null>;
  onPick: (path: string) => void;
}

/** An @ may be anything, such as a name, so a failure or no match shows nothing. */
export function FileList({ api, query, keys, onPick }: Props): VNode | null {
  const [found, setFound] = useState({ query, files: [] as string[], active: 0 });
  const { files, active } = found;

  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      const reply = await api.files(query).catch(() => ({ files: [] }));
      if (isWanted) setFound({ query, files: reply.files.slice(0, SHOWN), active: 0 });
    }, PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [query]);

  function handle(key: string): boolean {
    const path = files[active];
    const step = { ArrowDown: 1, ArrowUp: files.length - 1 }[key];
    if (!path || found.query !== query) return false;
    if (step !== undefined) setFound({ ...found, active: (active + step) % files.length });
    else if (key === "Enter" || key === "Tab") onPick(path);
    else return false;
    return true;
  }
  useImperativeHandle(keys, () => ({ handle }));

  if (files.length === 0) return null;
  return (
    <section class="typeahead files" aria-label="Files">
      {files.map((path, index) => (
        <Button key={path} class={index === active ? "active" : ""} onClick={() => onPick(path)}>
          <b class="line">{folderName(path)}</b>
          <span class="line path">
            <bdi dir="ltr">{path}</bdi>
          </span>
        </Button>
      ))}
    </section>
  );
}
