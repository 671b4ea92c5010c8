// Another model for one turn, by a command file that names it and exists only while the message is typed.

import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { ScreenReply } from "../../shared/screen.ts";
import { builtinsOf } from "../commands/builtins.ts";
import { findRunnable } from "../commands/resolve.ts";
import { createFile, lstat, namesIn, remove } from "../files/disk.ts";
import type { Runnable } from "../kinds/entry.ts";
import { findKind } from "../kinds/registry.ts";
import type { ModelQuery, Submission } from "../kinds/tui.ts";
import type { Pane } from "../panes/pane.ts";
import { diskTask } from "../system/disk-threads.ts";
import { requireKind } from "./refusals.ts";
import { submission } from "./submit.ts";
import type { GuardedTerminal, Typing } from "./terminal.ts";
import { screenReply } from "./view.ts";

const CARRIER = /^slashwire-model-[\da-f]{6}\.\w+$/;
/** Older than any run, so a host that was killed left it behind. */
const ABANDONED_MS = 120_000;

interface CarrierFile {
  path: string;
  /** The folder, if it was made for this file. */
  newFolder?: string;
}

/** Where the model cannot be applied, the message is sent as it would be without one. */
export function submissionOn(
  model: string,
  terminal: GuardedTerminal,
  request: Submission,
): Typing<ScreenReply & { isModelApplied?: boolean }> {
  const plain = submission(terminal, request);
  const { pane } = terminal;
  const kind = requireKind(pane);
  if (!kind.tui.carrierFor) return plain;
  const disk = { queue: `commands ${pane.id}` };

  async function type(): Promise<ScreenReply & { isModelApplied?: boolean }> {
    const { status, mode } = await screenReply(pane, await terminal.look());
    // A working agent cannot be made to load the file.
    if (status === "working") return plain.type();
    const name = `slashwire-model-${randomBytes(3).toString("hex")}`;
    const query = { launch: pane.launch, mode, model, submission: request };
    const file = await writeCarrier(disk, kind.name, pane.process, name, query);
    if (!file) return plain.type();
    try {
      const carrier = await findRunnable(pane, name);
      const carried = carrier && !carrier.isReloadShadowed && carriedBy({ ...carrier, isStale: true });
      return carried ? { ...(await carried.type()), isModelApplied: true } : await plain.type();
    } finally {
      await removeCarrier(disk, file).catch(() => undefined);
    }
  }

  /** Undefined for a prompt that would be more than text as a command's arguments. */
  function carriedBy(carrier: Runnable): Typing<ScreenReply> | undefined {
    if (request.type === "command") {
      return submission(terminal, { ...request, args: `/${carrier.name} ${request.args}` }, carrier);
    }
    try {
      return submission(terminal, { type: "command", entry: carrier, args: request.text });
    } catch {
      return undefined;
    }
  }

  return { check: plain.check, type };
}

const writeCarrier = diskTask(
  "write carrier",
  (kindName: string, process: Pane["process"], name: string, query: ModelQuery): CarrierFile | undefined => {
    const kind = findKind(kindName);
    if (!kind || !builtinsOf(kind, { ...query.launch, process }).isRecent) return undefined;
    const carrier = kind.tui.carrierFor?.(query);
    if (!carrier) return undefined;
    const { folder, extension, text } = carrier;
    try {
      removeAbandoned(folder);
      const path = join(folder, name + extension);
      return { path, newFolder: createFile(path, text) };
    } catch {
      return undefined;
    }
  },
);

const removeCarrier = diskTask("remove carrier", ({ path, newFolder }: CarrierFile) => {
  remove(path);
  if (newFolder && namesIn(newFolder).length === 0) remove(newFolder);
});

function removeAbandoned(folder: string): void {
  for (const name of namesIn(folder).filter((each) => CARRIER.test(each))) {
    const path = join(folder, name);
    if (Date.now() - (lstat(path)?.mtimeMs ?? 0) > ABANDONED_MS) remove(path);
  }
}
