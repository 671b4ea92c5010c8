import { useEffect, useMemo, useState } from "preact/hooks";
import type { Listing, Surface } from "../../../shared/listing.ts";
import type { Failure, PaneApi } from "../api.ts";
import { useLive } from "../use-live.ts";

export interface LiveListing {
  listing?: Listing;
  failure?: Failure;
  /** Absent if the machine has no MCP server. */
  prompts?: "loading" | "loaded" | "failed";
}

/** An MCP server can take seconds, so the other commands are fetched first, and its prompts are added after them. */
export function useListing(api: PaneApi, surface: Surface): LiveListing {
  const { value: quick, failure } = useLive(() =>
    surface === "pane" ? typeable(api) : api.commands(surface, { mcp: false }),
  );
  const [whole, setWhole] = useState<Listing | "failed">();

  useEffect(() => {
    if (!quick?.mcp_pending) return;
    let isCurrent = true;
    api.commands(surface, { mcp: true }).then(
      (listing) => isCurrent && setWhole(listing),
      () => isCurrent && setWhole("failed"),
    );
    return () => {
      isCurrent = false;
    };
  }, [quick]);

  return useMemo(() => {
    if (failure) return { failure };
    if (!quick?.mcp_pending) return { listing: quick };
    if (typeof whole !== "object") return { listing: quick, prompts: whole ?? "loading" };
    const commands = [...quick.commands, ...whole.commands.filter(({ source }) => source === "mcp")];
    return { listing: { ...whole, commands }, prompts: "loaded" };
  }, [quick, failure, whole]);
}

/** All that can be pasted into the agent. What it takes after another character than a slash is only on the runner's list. */
async function typeable(api: PaneApi): Promise<Listing> {
  const [own, runner] = await Promise.all([
    api.commands("pane", { mcp: false }),
    api.commands("runner", { mcp: false }),
  ]);
  return { ...own, commands: [...runner.commands.filter(({ trigger }) => trigger), ...own.commands] };
}
