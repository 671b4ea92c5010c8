import type { Found } from "../../commands/native.ts";
import { listNative } from "../../commands/native.ts";
import { listRunner } from "../../commands/runner.ts";
import type { Launch } from "../../files/launch.ts";
import { KINDS } from "../../kinds/registry.ts";
import { createPanes } from "../../panes/index.ts";
import type { Settings } from "../../system/config.ts";
import { type Finding, ok, warn } from "./finding.ts";

/** Every kind in the current folder, then each running agent as it was started. */
export async function checkListers(settings: Settings | undefined): Promise<Finding[]> {
  const here: Launch = { cwd: process.cwd(), args: [], env: process.env };
  const findings = KINDS.map(({ name }) => describe(name, here, listNative(name, here)));
  if (settings) findings.push(describe("workspace and MCP", here, await listRunner(undefined, here, settings)));

  const panes = createPanes();
  for (const { pane } of await panes.list()) {
    // The pane may have closed since it was listed.
    const found = await panes.find(pane, "list").catch(() => undefined);
    if (found) findings.push(describe(`${found.kind} in ${pane}`, found.launch, listNative(found.kind, found.launch)));
  }
  return findings;
}

function describe(subject: string, { cwd }: Launch, { entries, skipped, cut }: Found): Finding {
  const count = entries.filter(({ source }) => source !== "builtin" && source !== "reserved").length;
  const detail = `${count} found for ${cwd}, besides built-ins.`;
  const isFaulty = cut || skipped.some(({ reason }) => reason === "broken");
  return { ...(isFaulty ? warn(subject, detail, "Mend or remove what is named here.") : ok(subject, detail)), skipped };
}
