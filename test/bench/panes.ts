// What finding a pane and typing into it add, through the Worker. The agents are stand-ins, in real tmux panes.
import { readCatalogue } from "../../agent/commands/catalogue.ts";
import { tempFolder } from "../support/files.ts";
import { startHerdr } from "../support/herdr-double.ts";
import { machine } from "../support/slashwire.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";
import { send } from "./http.ts";
import { report, reportRatio } from "./report.ts";
import { medians } from "./timing.ts";
import { writeTree } from "./trees.ts";

const ROUNDS = { rounds: 200, seconds: 4 };

async function openDesk(onEnd) {
  const root = tempFolder(onEnd);
  const tree = writeTree(root, "claude", 250);
  const desk = machine(root, onEnd);
  const { url, token } = await desk.local(["--allow-run"], { cwd: tree.launch.cwd });
  return {
    ...tree,
    root,
    env: desk.env,
    call:
      (path, body = undefined) =>
      () =>
        send(url + path, token, { body }),
  };
}

export async function tmux(onEnd) {
  const { root, env, call } = await openDesk(onEnd);
  const server = tmuxServer(env, onEnd);
  const { id } = await startStandInAgent(server, root);
  const bare = () => server.run(["list-panes", "-a"]);

  const one = await medians(
    { here: call("/commands?pane=here"), pane: call(`/commands?pane=${id}`), all: call("/panes"), bare },
    ROUNDS,
  );
  reportRatio("GET /commands, 250 files, against the pane `here`", one.pane, one.here);
  reportRatio("GET /panes, 1 pane, against `tmux list-panes`", one.all, one.bare);
  for (let count = 1; count < 50; count++) await startStandInAgent(server, root);
  const many = await medians({ all: call("/panes"), bare }, ROUNDS);
  reportRatio("GET /panes, 50 panes, against `tmux list-panes`", many.all, many.bare);
}

/** Without the double's 100 ms penalty, which the real server charges only when a request is late. */
export async function herdr(onEnd) {
  const { env, launch, call } = await openDesk(onEnd);
  const server = await startHerdr(env, onEnd, { penalty: false });
  const addPane = () => server.addPane({ agent: "claude", cwd: launch.cwd });

  const one = await medians(
    { here: call("/commands?pane=here"), pane: call(`/commands?pane=${addPane().id}`), all: call("/panes") },
    ROUNDS,
  );
  reportRatio("GET /commands, 250 files, against the pane `here`", one.pane, one.here);
  for (let count = 1; count < 50; count++) addPane();
  const many = await medians({ all: call("/panes") }, ROUNDS);
  reportRatio("GET /panes, 50 panes against 1", many.all, one.all);
}

export async function running(onEnd) {
  const { root, env, launch, names, call } = await openDesk(onEnd);
  const [name] = names;
  const { resolve } = await medians({
    resolve: () => readCatalogue("claude", launch, [], name).names.matching(name),
  });
  report("resolving a name among 250 files", resolve, " ms", { atMost: 5 });

  // The stand-in does not scroll, and the long arguments must fit.
  const { id, pane } = await startStandInAgent(tmuxServer(env, onEnd), root, { height: 120 });
  const surfaces = await medians(
    { pane: call(`/commands?pane=${id}`), runner: call(`/commands?pane=${id}&surface=runner`) },
    ROUNDS,
  );
  reportRatio("surface=runner against surface=pane", surfaces.runner, surfaces.pane);
  const screens = await medians({ ours: call(`/session/${id}/screen`), bare: () => pane.capture() }, ROUNDS);
  reportRatio("GET /screen against `tmux capture-pane`", screens.ours, screens.bare);

  const run = (words) => call(`/session/${id}/command`, { command: name, arguments: "word ".repeat(words).trim() });
  const runs = await medians({ short: run(2), long: run(2_000) }, { rounds: 20, seconds: 15 });
  report("a run, to its reply", runs.short, " ms");
  report("a run with 10 KB of arguments", runs.long, " ms");
}
