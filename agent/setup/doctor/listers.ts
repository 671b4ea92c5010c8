import { fork } from "node:child_process";
import { once } from "node:events";
import { messageOf } from "../../../shared/errors.ts";
import { type ListQuery, listCommands } from "../../commands/list.ts";
import { liveLaunch } from "../../commands/resolve.ts";
import { findKind, KINDS } from "../../kinds/registry.ts";
import { createPanes } from "../../panes/index.ts";
import type { Settings } from "../../system/config.ts";
import { programPath } from "../../system/installation.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

/** In a process of its own, because one with a thread blocked on a stalled folder cannot exit with a code. */
export async function checkListers(settings: Settings | undefined): Promise<Finding[]> {
  const child = fork(programPath(), ["check-listers"], { stdio: "ignore" });
  child.send({ settings });
  const [answer] = await Promise.race([once(child, "message"), once(child, "exit")]);
  child.unref();
  child.channel?.unref();
  return Array.isArray(answer) ? answer : [fail("listers", "They crashed.", "Run `slashwire list` to see why.")];
}

/** That process: every kind in the current folder, then each running agent as it was started. */
export async function answerListersCheck(): Promise<void> {
  const [{ settings }] = await once(process, "message");
  const here = { pane: "here", launch: { cwd: process.cwd(), args: [], env: { ...process.env } } };
  const checks = KINDS.map(({ name }) => check(name, { ...here, kind: name, surface: "native" }));
  if (settings) checks.push(check("workspace and MCP", { ...here, surface: "runner", settings }));

  const panes = createPanes();
  for (const { pane } of await panes.list()) {
    // The pane may have closed since it was listed.
    const found = await panes.find(pane, "list").catch(() => undefined);
    if (!found) continue;
    const { kind } = found;
    checks.push(check(`${kind} in ${pane}`, { pane, kind, launch: await liveLaunch(found), surface: "native" }));
  }
  process.send?.(await Promise.all(checks));
}

async function check(subject: string, query: ListQuery): Promise<Finding> {
  try {
    const { commands, skipped, truncated, agent_version, version_unchecked } = await listCommands("explained", query);
    const count = commands.filter(({ source }) => source !== "builtin" && source !== "reserved").length;
    const detail = `${count} found for ${query.launch.cwd}, besides built-ins.`;
    const isFaulty = truncated || skipped.some(({ reason }) => reason === "broken");
    if (version_unchecked && !isFaulty) {
      const checked = findKind(query.kind)?.builtins.version;
      const newer = `${detail} Those were checked against ${checked}, and this is ${agent_version}.`;
      return { ...warn(subject, newer, "Upgrade slashwire. Until then, Ask the agent finds any new ones."), skipped };
    }
    const finding = isFaulty ? warn(subject, detail, "Mend or remove what is named here.") : ok(subject, detail);
    return { ...finding, skipped };
  } catch (error) {
    return fail(subject, messageOf(error), "Its commands cannot be listed or run until that folder answers.");
  }
}
