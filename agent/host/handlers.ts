import { DEFAULT_COMMANDS } from "../../shared/limits.ts";
import { paneSurface, toListing } from "../commands/formats.ts";
import { listNative } from "../commands/native.ts";
import { listRunner } from "../commands/runner.ts";
import { runHandlers } from "../run/handlers.ts";
import type { Handlers, Host } from "./handler.ts";

export function createHandlers(host: Host): Handlers {
  return {
    async commands({ pane, surface, limit = DEFAULT_COMMANDS }) {
      const { kind, launch } = await host.panes.find(pane, "list");
      const found =
        surface === "runner" ? await listRunner(kind, launch, host.settings()) : paneSurface(listNative(kind, launch));
      return toListing(pane, kind, found, limit);
    },
    panes: async () => ({ panes: await host.panes.list() }),
    ...runHandlers(host),
  };
}
