// The one way to list commands.
import type { Surface } from "../../shared/listing.ts";
import { loadKind } from "../kinds/load.ts";
import type { Settings } from "../system/config.ts";
import { diskTask, type Requester } from "../system/disk-threads.ts";
import type { LiveLaunch } from "./builtins.ts";
import { FORMATS, type ListHeader } from "./formats.ts";
import type { Offer } from "./mcp/prompts.ts";
import { nativeCommands, paneSurface } from "./native.ts";

type Formats = typeof FORMATS;

export interface ListQuery extends ListHeader {
  launch: LiveLaunch;
  /** `native` is all of the agent's own, whether or not they work after a slash. */
  surface: Surface | "native";
  /** The runner surface has workspace commands and MCP prompts only from what is set here. */
  settings?: Pick<Settings, "command_folders" | "mcp_servers">;
}

/** Formatting happens on the disk thread too, because copying every entry from there would cost as much as reading it. */
export async function listCommands<Format extends keyof Formats>(
  format: Format,
  query: ListQuery,
  requester?: Requester,
): Promise<ReturnType<Formats[Format]>> {
  const servers = query.surface === "runner" ? query.settings?.mcp_servers : undefined;
  const offers = servers ? await Promise.all((await import("./mcp/prompts.ts")).askServers(servers)) : [];
  const options = { queue: `commands ${query.pane}`, requester };
  return (await readCommands(options, format, query, offers)) as ReturnType<Formats[Format]>;
}

// Each surface and kind is imported only when it is needed, so that `slashwire list` starts quickly.
const readCommands = diskTask("list", async (format: keyof Formats, query: ListQuery, offers: Offer[]) => {
  const { kind, launch, surface, settings } = query;
  if (surface === "runner") {
    const { runnerSurface } = await import("./runner.ts");
    return FORMATS[format](runnerSurface(kind, launch, settings?.command_folders ?? [], offers), query);
  }
  const native = nativeCommands(await loadKind(kind), launch);
  return FORMATS[format](surface === "pane" ? paneSurface(native) : native, query);
});
