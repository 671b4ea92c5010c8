// `npm run drift:older`: what the older releases named in each builtins.json lack. It installs each in turn.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { KINDS } from "../../../agent/kinds/registry.ts";
import { tempFolder } from "../../support/files.ts";
import { startAgent } from "../../support/real-agent.ts";
import { machine } from "../../support/slashwire.ts";
import { agentProgram, packageOf } from "../install.ts";
import { readMenu } from "./slash-menu.ts";

const CHECKED = KINDS.filter(({ builtins }) => builtins.older);

describe.runIf(process.env.SLASHWIRE_AGENTS === "older").each(CHECKED)("$name", ({ name: kind, builtins }) => {
  for (const { version, lacks } of builtins.older ?? []) {
    test(`${version} lacks what builtins.json says`, { timeout: 600_000 }, async ({ onTestFinished }) => {
      const folder = tempFolder(onTestFinished);
      execFileSync("npm", ["install", "--prefix", folder, "--loglevel=error", `${packageOf(kind)}@${version}`]);
      const wrap = (line) => line.replace(agentProgram(kind), join(folder, "node_modules/.bin", kind));
      const host = machine(tempFolder(onTestFinished), onTestFinished);
      const agent = await startAgent(kind, host, onTestFinished, { width: 200, wrap });
      const { get } = await host.local([]);

      // A few commands join the menu a moment after the prompt appears.
      const menu = [...(await readMenu(agent)), ...(await readMenu(agent))];
      const listed = builtins.commands.filter(({ omitted, needs }) => !omitted && !needs);
      const missing = listed.map(({ name }) => name).filter((name) => !menu.includes(name));
      expect(missing.join(" "), `what ${kind} ${version} lacks`).toBe(lacks.join(" "));

      const { body } = await get(`/commands?pane=${agent.pane.id}`);
      expect(body.agent_version).toBe(version);
      expect(body.commands.filter(({ name }) => lacks.includes(name))).toEqual([]);
    });
  }
});
