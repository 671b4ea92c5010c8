// The parts of Herdr's replies that slashwire uses. Later versions may add keys, labels and statuses.
import * as z from "zod/mini";
import { PaneStatus } from "../../../shared/listing.ts";

const text = z.nullish(z.string());

export const Envelope = z.object({
  result: z.optional(z.unknown()),
  error: z.optional(z.object({ code: z.string(), message: z.string() })),
});

const PaneInfo = z.object({
  pane_id: z.string(),
  terminal_id: z.string(),
  workspace_id: z.string(),
  agent_status: z.catch(PaneStatus, "unknown"),
  agent: text,
  agent_session: z.nullish(z.object({ value: z.string() })),
  cwd: text,
  foreground_cwd: text,
  label: text,
  scroll: z.nullish(z.object({ offset_from_bottom: z.number(), viewport_rows: z.number() })),
  terminal_title: text,
});
export type PaneInfo = z.infer<typeof PaneInfo>;

const ProcessInfo = z.object({
  shell_pid: z.nullish(z.number()),
  foreground_process_group_id: z.nullish(z.number()),
  foreground_processes: z.nullish(
    z.array(
      z.object({ pid: z.number(), name: z.string(), argv0: text, argv: z.nullish(z.array(z.string())), cwd: text }),
    ),
  ),
});
export type ProcessInfo = z.infer<typeof ProcessInfo>;

const SCHEMAS = {
  ping: z.object({ version: z.string() }),
  "pane.get": z.object({ pane: PaneInfo }),
  "pane.list": z.object({ panes: z.array(PaneInfo) }),
  "pane.process_info": z.object({ process_info: ProcessInfo }),
  "pane.read": z.object({ read: z.object({ text: z.string() }) }),
  "pane.send_input": z.object({}),
  "pane.send_text": z.object({}),
  "pane.close": z.object({}),
  "layout.apply": z.object({ layout: z.object({ root: z.object({ pane_id: z.string() }) }) }),
  "workspace.close": z.object({}),
  "workspace.create": z.object({ root_pane: z.object({ workspace_id: z.string(), tab_id: z.string() }) }),
  "workspace.list": z.object({ workspaces: z.array(z.object({ workspace_id: z.string(), label: z.string() })) }),
};

export type Method = keyof typeof SCHEMAS;
export type Result<M extends Method> = z.infer<(typeof SCHEMAS)[M]>;
export const RESULTS: { [M in Method]: z.ZodMiniType<Result<M>> } = SCHEMAS;
