import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeFiles } from "../../support/files.ts";
import { PATIENCE, standIn, started } from "../../support/stand-in.ts";
import { quote } from "../../support/tmux.ts";
import { desk, READERS, refusal } from "./desk.ts";

function nativeProgram(root, path) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  copyFileSync("/bin/bash", join(root, path));
  return join(root, path);
}
const WAIT = ["-c", 'echo "started $$"; read line'];

describe.each(READERS)("with the %s reader", (reader) => {
  test("a pane's launch comes from its process, spaces and accents included", async () => {
    const { root, panes, tmux } = desk({ reader });
    const cwd = join(root, "my prøject 日本 \\n");
    const home = join(root, "a høme");
    writeFiles(root, { "my prøject 日本 \\n/more dirs": { directory: true }, "a høme": { directory: true } });
    const args = ["--add-dir", "more dirs", home, `--plugin-dir=${home}`, "--settings", '{"a": [1, 2]}', "-c"];
    const before = Date.now();
    const pane = tmux().open([...standIn(root, "my bin/claude"), ...args], {
      cwd,
      variables: { HOME: home, ANTHROPIC_API_KEY: "made up" },
    });
    const pid = await started(pane);

    const found = await panes.find(pane.id, "run");

    expect(found).toMatchObject({
      id: "tmux:0",
      kind: "claude",
      process: { pid },
      launch: { cwd, args, env: { HOME: home } },
    });
    expect(found.launch.env).not.toHaveProperty("ANTHROPIC_API_KEY");
    expect(found.launch.startedAt).toBeGreaterThan(before - 2_000);
    expect(found.launch.startedAt).toBeLessThan(Date.now() + 2_000);
    expect((await panes.find(pane.id, "run")).instance).toBe(found.instance);
  });

  test("a native agent is found by its name, through a link, and after its file is replaced", async () => {
    const { root, panes, tmux } = desk({ reader });
    const versioned = nativeProgram(root, "share/claude/versions/2.1.358");
    writeFiles(root, { "bin/cc": { symlink: versioned } });
    const programs = [nativeProgram(root, "bin/opencode"), versioned, join(root, "bin/cc")];
    for (const program of programs) await started(tmux().open([program, ...WAIT]));
    const kinds = async () => (await panes.list()).map(({ agent_kind }) => agent_kind);

    expect(await kinds()).toEqual(["opencode", "claude", "claude"]);
    rmSync(versioned);
    expect(await kinds()).toEqual(["opencode", "claude", "claude"]);
  });

  test("a script is found through a link with another name", async () => {
    const { root, panes, tmux } = desk({ reader });
    const [node, script] = standIn(root, "lib/gemini.js");
    writeFiles(root, { g: { symlink: script } });
    await started(tmux().open([node, "./g"], { cwd: root }));
    expect((await panes.find("tmux:0", "run")).kind).toBe("gemini");
  });

  test("an agent is found under a shell in the same group", async () => {
    const { root, panes, tmux } = desk({ reader });
    const pid = await started(tmux().open(`${standIn(root, "bin/claude").join(" ")}; echo bye`));
    expect((await panes.find("tmux:0", "run")).process.pid).toBe(pid);
  });

  test("a launcher's child is the agent", async () => {
    const { root, panes, agent } = desk({ reader });
    const CHILD = JSON.stringify([nativeProgram(root, "vendor/codex"), ...WAIT]);
    const pane = await agent("codex", { variables: { CHILD } });
    expect(pane.agentPid).not.toBe(pane.pid);
    expect(await panes.find(pane.id, "run")).toMatchObject({ kind: "codex", process: { pid: pane.agentPid } });
  });

  test("a copy of the agent, which each child is until it runs its program, is not the agent", async () => {
    const { root, panes, tmux } = desk({ reader });
    const script = `
      const fs = require("node:fs");
      process.stdin.setRawMode(true).resume();
      if (fs.existsSync("copied")) console.log("started", process.pid);
      else fs.writeFileSync("copied", ""), require("node:child_process").spawn(process.execPath, [__filename], { stdio: "inherit" });`;
    writeFiles(root, { "bin/gemini": script });
    const pane = tmux().open([process.execPath, join(root, "bin/gemini")], { cwd: root });
    await started(pane);
    expect((await panes.find(pane.id, "run")).process.pid).toBe(pane.pid);
  });

  test.each(["gemini", "codex"])("a %s that an agent runs as a tool is not the agent", async (name) => {
    const { root, panes, agent } = desk({ reader });
    const CHILD = JSON.stringify(standIn(root, `tools/${name}`));
    const pane = await agent("gemini", { variables: { CHILD, CHILD_STDIO: "pipe" } });
    expect(await panes.find(pane.id, "run")).toMatchObject({ kind: "gemini", process: { pid: pane.pid } });
  });

  test("Codex's folder is the one given with -C", async () => {
    const { root, panes, agent } = desk({ reader });
    writeFiles(root, { "the app": { directory: true } });
    await agent("codex", { cwd: root, args: ["-C", "the app"] });
    expect((await panes.find("tmux:0", "list")).launch).toMatchObject({ cwd: join(root, "the app"), args: [] });
    expect((await panes.list())[0].cwd).toBe(join(root, "the app"));
  });

  test("headless runs, other programs and their children are no agents", async () => {
    const { root, panes, agent, tmux, ids } = desk({ reader });
    const claude = standIn(root, "bin/claude");
    const headless = { LINE_MODE: "1" };
    const CHILD = JSON.stringify(claude);
    await agent("claude", { args: ["-p", "hi"], variables: headless });
    await agent("codex", { args: ["--search", "exec", "hi"], variables: headless });
    await agent("codex", { args: ["exec", "hi"], variables: { ...headless, CHILD } });
    await agent("pi", { args: ["-p", "hi"], variables: { ...headless, TITLE: "pi" } });
    await agent("vim", { args: [claude[1]] });
    await agent("other-agent", { variables: { CHILD, CHILD_STDIO: "pipe" } });
    await started(tmux().open(`${claude.join(" ")} > out.txt`));
    await started(tmux().open(`echo hi | ${standIn(root, "bin/gemini").join(" ")}`));

    expect(await ids()).toEqual([]);
    await expect(panes.find("tmux:0", "list")).rejects.toMatchObject(refusal("not_an_agent", "tmux:0"));
  });

  test("where the arguments leave a doubt, reading single keys makes it an agent", async () => {
    const { panes, agent, ids } = desk({ reader });
    await agent("pi", { args: ["--verbose"], variables: { TITLE: "pi" } });
    await agent("claude", { args: ["--agent", "doctor"] });
    await agent("codex", { args: ["review the parser"] });
    expect(await ids()).toEqual(["tmux:0", "tmux:1", "tmux:2"]);
    expect(await panes.find("tmux:0", "run")).toMatchObject({ kind: "pi", launch: { args: [] } });
  });

  test("a suspended or exited agent is gone, and the next one is another instance", async () => {
    const { root, panes, tmux } = desk({ reader });
    const shell = tmux().open(["bash", "--norc", "-i"]);
    const start = (count) => {
      shell.type(`${standIn(root, "bin/claude").join(" ")}\r`);
      return started(shell, count);
    };
    const isPlain = () => panes.find(shell.id, "run").catch((error) => error.code);
    const pid = await start(1);
    const first = await panes.find(shell.id, "run");

    process.kill(pid, "SIGTSTP");
    await expect.poll(isPlain, PATIENCE).toBe("not_an_agent");
    await expect(first.terminal.read()).rejects.toMatchObject(refusal("agent_gone"));

    process.kill(pid, "SIGKILL");
    await start(2);
    expect((await panes.find(shell.id, "run")).instance).not.toBe(first.instance);
    await expect(first.terminal.read()).rejects.toMatchObject(refusal("agent_gone"));
    await expect(first.terminal.press("enter")).rejects.toMatchObject(refusal("agent_gone"));
  });

  test("an agent that has become another program is gone, though its pid is the same", async () => {
    const { root, panes, tmux } = desk({ reader });
    const script = 'echo "started $$"; read line; exec sh -c "echo started $$; read line"';
    const pane = tmux().open([nativeProgram(root, "bin/claude"), "-c", script]);
    await started(pane);
    const { terminal } = await panes.find(pane.id, "run");
    await terminal.press("enter");
    await started(pane, 2);
    await expect(terminal.read()).rejects.toMatchObject(refusal("agent_gone"));
  });
});

test("a process that shows `ps` no variables, as pi does on macOS, is given its shell's", async () => {
  const { root, panes, tmux } = desk({ reader: "ps" });
  const command = `/usr/bin/env -i ${standIn(root, "bin/pi").map(quote).join(" ")}; true`;
  const pane = tmux().open(command, { variables: { PI_CODING_AGENT_DIR: "/elsewhere" } });
  await started(pane);
  expect((await panes.find(pane.id, "list")).launch.env.PI_CODING_AGENT_DIR).toBe("/elsewhere");
});
