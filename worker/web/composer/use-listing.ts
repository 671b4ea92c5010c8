import { useEffect, useMemo, useState } from "preact/hooks";
import type { Command, Listing, Surface } from "../../../shared/listing.ts";
import { asFailure, type Failure, type PaneApi } from "../api.ts";
import { useLive } from "../use-live.ts";

/** `unlisted`: it comes from the agent's own menu. */
export type Offered = Command & { unlisted?: true };

export interface Asked {
  commands: Offered[];
  /** The last query that the agent was asked about. It has not answered while there is no `added` or `failure`. */
  query?: string;
  added?: number;
  truncated?: boolean;
  failure?: Failure;
}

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

/** What the agent's own menu adds to `listed`. Asking types into the pane, so it happens only on a tap. */
export function useAsking(api: PaneApi, listed: Command[] = []): [Asked, (query: string) => void] {
  const [asked, setAsked] = useState<Asked>({ commands: [] });
  function ask(query: string): void {
    const { commands } = asked;
    const known = new Set([...listed, ...commands].flatMap(({ name, aliases = [] }) => [name, ...aliases]));
    setAsked({ commands, query });
    api.complete(query).then(
      ({ commands: shown, truncated }) => {
        const added = shown
          .filter(({ name }) => !known.has(name))
          .map((command): Offered => ({ ...command, source: "command", unlisted: true }));
        setAsked({ commands: [...commands, ...added], query, added: added.length, truncated });
      },
      (error) => setAsked({ commands, query, failure: asFailure(error) }),
    );
  }
  return [asked, ask];
}

/** All that can be pasted into the agent. What it takes after another character than a slash is only on the runner's list. */
async function typeable(api: PaneApi): Promise<Listing> {
  const [own, runner] = await Promise.all([
    api.commands("pane", { mcp: false }),
    api.commands("runner", { mcp: false }),
  ]);
  return { ...own, commands: [...runner.commands.filter(({ trigger }) => trigger), ...own.commands] };
}
