// What the phone talks to: `slashwire local`, which is the real Worker and host agent, and real tmux panes.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";
import { until } from "./phone.ts";

/** Its pane `here` is the folder `notes`. */
export async function startDesk({ allowRun = true, files = {} } = {}) {
  const desk = computer();
  const cwd = join(desk.root, "notes");
  mkdirSync(cwd);
  desk.write(files);
  const relay = await desk.local(allowRun ? ["--allow-run"] : [], { cwd });

  /** Joins and connects another machine. */
  async function addMachine(name) {
    const other = computer();
    await other.json(["join", (await desk.json(["invite", name])).link, "--allow-run"]);
    const connection = other.start(["connect"]);
    await until(async () => {
      const { body } = await relay.get("/hosts");
      if (!body.hosts.some((host) => host.name === name && host.online)) throw new Error(connection.output.stderr);
    });
    return { ...other, connection };
  }

  const link = async (...options) => (await desk.json(["pair", "phone", ...options])).link;
  return { ...desk, relay, url: relay.url, link, addMachine };
}

export function computer() {
  const root = tempFolder(onTestFinished);
  const self = machine(root, onTestFinished);
  const tmux = tmuxServer(self.env, onTestFinished);
  return {
    ...self,
    tmux,
    write: (files) => writeFiles(root, files),
    startAgent: (folder = "shop", server = tmux) => startStandInAgent(server, root, { folder }),
  };
}

/** Claude command files in `folder`, from `{name: description}`. */
export function commandFiles(folder, commands) {
  return Object.fromEntries(
    Object.entries(commands).map(([name, description]) => [
      `${folder}/.claude/commands/${name}.md`,
      `---\ndescription: ${JSON.stringify(description || "A command")}\n---\nDo it.`,
    ]),
  );
}

/** A paired phone, looking at a stand-in agent in the folder `shop`. */
export async function openShop(openPhone, { pair = [], phone: options = {}, ...deskOptions } = {}) {
  const desk = await startDesk(deskOptions);
  const agent = await desk.startAgent();
  const phone = await openPhone(await desk.link(...pair), options);
  await phone.openPane("shop");
  return { desk, agent, ...phone };
}
