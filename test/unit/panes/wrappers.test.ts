import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasHerdr } from "../../support/herdr-server.ts";
import { PATIENCE, recorded, standIn, started } from "../../support/stand-in.ts";
import { quote, underScript } from "../../support/tmux.ts";
import { desk, refusal } from "./desk.ts";

const SHELL = "bash --norc -i";

/** Each gives a function that opens a pane. Herdr has no label for any of these agents, so the double has none. */
const OPENERS = {
  tmux: (place) => place.tmux().open,
  Herdr: async (place) => (await place.realHerdr()).open,
  async "the Herdr double"(place) {
    const [double, tmux] = [await place.herdr({ penalty: false }), place.hiddenTmux()];
    return (command, options) => {
      const tmuxPane = tmux.open(command, options);
      return { ...tmuxPane, id: double.addPane({ tmuxPane }).id };
    };
  },
};

const PLACES = [
  ["tmux", "native"],
  ["tmux", "ps"],
  ["the Herdr double", "native"],
  ...(hasHerdr("wrapper") ? [["Herdr", "native"]] : []),
];

const isInstalled = (program) => spawnSync("which", [program]).status === 0;
const parentOf = (pid) => Number(spawnSync("ps", ["-o", "ppid=", "-p", `${pid}`], { encoding: "utf8" }).stdout);

describe.each(PLACES)("in %s, with the %s reader", (multiplexer, reader) => {
  /** Types the command that `wrap` makes of the stand-in's into a shell. */
  async function start(wrap, name = "claude") {
    const place = desk({ reader });
    const RECORD = join(place.root, "keys");
    const command = standIn(place.root, `bin/${name}`).join(" ");
    const pane = (await OPENERS[multiplexer](place))(SHELL.split(" "), { variables: { RECORD } });
    pane.type(`${wrap(command)}\r`);
    const pid = await started(pane);
    onTestFinished(() => void spawnSync("kill", ["-KILL", `${pid}`]));
    const find = () => place.panes.find(pane.id, "run");
    return { ...place, pane, pid, find, keys: () => recorded(RECORD) };
  }

  async function expectGone({ find, ids }, terminal) {
    await expect.poll(() => terminal.read().catch((error) => error.code), PATIENCE).toBe("agent_gone");
    await expect(terminal.paste("a")).rejects.toMatchObject(refusal("agent_gone"));
    await expect(terminal.press("enter")).rejects.toMatchObject(refusal("agent_gone"));
    await expect.poll(ids, PATIENCE).toEqual([]);
    await expect(find()).rejects.toMatchObject(refusal("not_an_agent"));
  }

  test.for([
    ["script", underScript],
    ["script", (command) => underScript(underScript(command))],
    ["python3", (command) => `python3 -c ${quote(`import pty; pty.spawn(${JSON.stringify(command.split(" "))})`)}`],
    ["ttyrec", (command) => `ttyrec -e ${quote(command)} recording`],
    ["asciinema", (command) => `asciinema rec -q -c ${quote(command)} recording`],
  ])("an agent under %s is found, and gets its keys", async ([program, wrap], { skip }) => {
    skip(!isInstalled(program));
    const { pane, pid, find, ids, keys } = await start(wrap);
    await expect.poll(ids, PATIENCE).toEqual([pane.id]);
    const { kind, process, terminal } = await find();
    await terminal.paste("é\n");
    await terminal.press("enter");
    expect([kind, process.pid]).toEqual(["claude", pid]);
    await expect.poll(keys, PATIENCE).toBe("\x1b[200~é\n\x1b[201~\r");
  });

  test("an agent is found under a name that Nix gave it", async () => {
    const { find, pid } = await start(String, ".codex-wrapped");
    expect(await find()).toMatchObject({ kind: "codex", process: { pid } });
  });

  test.each(["SIGKILL", "SIGTSTP"])("after %s, nothing reaches the shell inside the wrapper", async (signal) => {
    const agent = await start((command) => underScript(`bash --norc -ic ${quote(`${command}; ${SHELL}`)}`));
    const { terminal } = await agent.find();
    process.kill(agent.pid, signal);
    await expectGone(agent, terminal);
  });

  test("nothing reaches the shell outside a suspended wrapper, though the agent runs on", async () => {
    const agent = await start((command) => underScript(`exec ${command}`));
    const { terminal } = await agent.find();
    const wrapper = parentOf(agent.pid);
    process.kill(wrapper, "SIGSTOP");
    onTestFinished(() => void spawnSync("kill", ["-KILL", `${wrapper}`]));
    await expectGone(agent, terminal);
  });

  test.for([
    ["a wrapper that reads a pipe", "script", (command) => `sleep 60 | ${underScript(command)}`],
    ["an editor's terminal", "vim", (command) => `vim --clean -c ${quote(`terminal ++curwin ${command}`)}`],
    ["an editor under a wrapper", "vim", (command) => underScript(`vim --clean -c ${quote(`terminal ${command}`)}`)],
    [
      "a wrapper under an editor",
      "vim",
      (command) => `vim --clean -c ${quote(`terminal ++shell ${underScript(command)}`)}`,
    ],
    ["a nested screen", "screen", (command) => `SCREENDIR=$HOME/screens screen -c /dev/null ${command}`],
  ])("an agent in %s is not the pane's", async ([, program, wrap], { skip }) => {
    skip(!isInstalled(program));
    const { find, ids } = await start(wrap);
    expect(await ids()).toEqual([]);
    await expect(find()).rejects.toMatchObject(refusal("not_an_agent"));
  });
});
