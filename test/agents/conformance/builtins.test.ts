import { expect, test } from "vitest";
import { KINDS } from "../../../agent/kinds/registry.ts";
import { tempFolder } from "../../support/files.ts";
import { startAgent } from "../../support/real-agent.ts";
import { machine } from "../../support/slashwire.ts";
import { usingLatest } from "../install.ts";
import { firstMatch, readMenu } from "./slash-menu.ts";

/** Aliases that no menu shows, so they are run, with what they answer. */
const UNSHOWN_ALIASES = { codex: { cwd: "Current working directory", clean: "Stopping all background terminals" } };

// The checks are soft, so that one run prints all that has drifted.
for (const { name: kind, builtins } of KINDS) {
  test(`the built-ins of ${kind} match its / menu`, { timeout: 360_000 }, async ({ onTestFinished }) => {
    const host = machine(tempFolder(onTestFinished), onTestFinished);
    const agent = await startAgent(kind, host, onTestFinished, { width: 200 });
    if (!usingLatest) expect.soft(agent.pane.capture(), "the version checked against").toContain(builtins.version);

    const listed = builtins.commands.filter(({ omitted, needs }) => !omitted && !needs);
    const known = builtins.commands.flatMap(({ name, aliases = [] }) => [name, ...aliases]);
    const goneFrom = (menu) => listed.map(({ name }) => name).filter((name) => !menu.includes(name));
    let menu = await readMenu(agent);
    // A few commands join the menu a moment after the prompt appears.
    if (goneFrom(menu).length > 0) menu = await readMenu(agent);

    const unknown = menu.filter((name) => !known.includes(name));
    expect.soft(goneFrom(menu), `listed in agent/kinds/${kind}/builtins.json, but not in the menu`).toEqual([]);
    expect.soft(unknown, `in the menu, but not in agent/kinds/${kind}/builtins.json`).toEqual([]);

    const unshown = UNSHOWN_ALIASES[kind] ?? {};
    for (const { name, aliases = [] } of listed) {
      for (const alias of aliases.filter((alias) => !unshown[alias])) {
        // Codex and Copilot CLI give an alias a row of its own.
        const expected = ["codex", "copilot"].includes(kind) ? alias : name;
        expect.soft(await firstMatch(agent, alias, expected), `the first match for /${alias}`).toBe(expected);
      }
    }

    for (const [alias, answer] of Object.entries(unshown)) {
      agent.pane.type(`/${alias}`, { bracketed: true });
      await agent.waitFor(`/${alias}`);
      agent.pane.keys("Enter");
      await agent.waitFor(answer);
    }
  });
}
