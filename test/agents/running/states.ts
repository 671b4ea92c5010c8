// An agent that is not waiting at an empty prompt.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PATIENCE } from "../../support/real-agent.ts";

export function stateTests(desk) {
  const { kind, profile } = desk;

  async function refusesAll(status, error) {
    await desk.refuses(() => desk.prompt("1"), status, error);
    for (const name of ["skill:audit", "greet", "clear"]) await desk.refuses(() => desk.run(name, ""), status, error);
  }

  async function startWorking() {
    const release = desk.agent.model.hold();
    onTestFinished(release);
    const since = desk.agent.model.requests.length;
    expect(await desk.prompt("Take your time")).toMatchObject({ status: 200 });
    await desk.heard(since, "Take your time");
    await desk.until("working");
    return { release, since };
  }

  test("a permission prompt is answered through /screen and /keys, and by nothing else", async () => {
    const approved = join(desk.agent.project, "approved");
    desk.agent.model.callShell("touch approved");
    await desk.prompt("Use the shell");
    await desk.until("blocked");
    await refusesAll(409, "dialog_open");
    await desk.refuses(() => desk.press("enter"), 409, "stale_revision");
    desk.keep("permission");

    // The revision follows the highlight, so Enter cannot confirm an option that the caller has not seen.
    const [away, back] = kind === "opencode" ? ["right", "left"] : ["down", "up"];
    const { revision } = await desk.screen();
    const moved = await desk.press(away, revision);
    expect(moved).toMatchObject({ status: 200, body: { status: "blocked" } });
    await expect.poll(async () => (await desk.screen()).revision, PATIENCE).not.toBe(revision);
    await desk.refuses(() => desk.press("enter", revision), 409, "stale_revision");
    expect(await desk.press(back, (await desk.screen()).revision)).toMatchObject({ status: 200 });
    await expect.poll(async () => (await desk.screen()).revision, PATIENCE).toBe(revision);
    expect(existsSync(approved)).toBe(false);

    await desk.turn(() => desk.press("enter", revision), "");
    expect(existsSync(approved)).toBe(true);
    await desk.refuses(() => desk.press("enter", revision), 409, "no_dialog");
  });

  // The answering suite covers tmux.
  test.skipIf(desk.multiplexer === "tmux")("an approval is read as a question, and given through /answer", async () => {
    desk.agent.model.callShell("touch answered");
    await desk.prompt("Use the shell again");
    const { revision, question } = await desk.until("blocked");
    // pi asks through an extension, in that extension's words.
    expect(`${question.title} ${question.text}`).toContain(kind === "pi" ? "wants a shell" : "touch answered");
    await desk.turn(() => desk.relay.post(`${desk.session}/answer`, { revision, options: [question.options[0].id] }));
    expect(existsSync(join(desk.agent.project, "answered"))).toBe(true);
  });

  test("an open picker is left alone, and Esc closes it", async () => {
    expect(await desk.run(profile.picker)).toMatchObject({ status: 200 });
    await desk.until("blocked");
    await refusesAll(409, "dialog_open");
    desk.keep("picker");
    expect(await desk.press("esc")).toMatchObject({ status: 200 });
    await desk.until("idle");
  });

  test.each(profile.otherScreens)("the screen behind %s is left alone", async (key) => {
    desk.agent.pane.keys(key);
    await expect.poll(desk.shows, PATIENCE).not.toBe("composer");
    await refusesAll(409, expect.stringMatching(/dialog_open|screen_unrecognized/));
    desk.keep(key);
    expect(await desk.press("esc")).toMatchObject({ status: 200 });
    await desk.until("idle");
  });

  // Gemini keeps its terminal, and goes on working.
  test.skipIf(kind === "gemini")("an agent that has lent its terminal to an editor is left alone", async () => {
    const marker = join(desk.root, "editor.open");
    desk.agent.pane.keys(...(profile.editorKeys ?? ["C-g"]));
    onTestFinished(() => rmSync(marker, { force: true }));
    await expect.poll(() => existsSync(marker), PATIENCE).toBe(true);
    await refusesAll(...(kind === "pi" ? [404, "not_an_agent"] : [409, "screen_unrecognized"]));
    desk.keep("editor");
    rmSync(marker);
    await desk.until("idle");
  });

  test("a draft at the desk is neither submitted nor lost", async () => {
    desk.agent.pane.type("my draft", { bracketed: true });
    await desk.agent.waitFor("my draft");
    await refusesAll(409, "draft_present");
    await desk.refuses(() => desk.press("enter"), 409, "no_dialog");
    desk.keep("draft");
    // Two of these in quick succession would clear the prompt.
    await desk.refuses(() => desk.press("esc"), 409, "draft_present");

    // Blank rows push it out of sight.
    for (let row = 0; row < 30; row++) desk.agent.pane.keys("C-j");
    await expect.poll(desk.agent.pane.capture, PATIENCE).not.toContain("my draft");
    desk.keep("scrolled-draft");
    await refusesAll(409, "draft_present");
    await desk.turn(() => {
      desk.agent.pane.keys("Enter");
      return { status: 200, body: {} };
    }, "my draft");
  });

  test("a prompt in shell mode is refused", async () => {
    desk.agent.pane.keys("!");
    await expect.poll(desk.shows, PATIENCE).toBe("shell");
    await refusesAll(409, "shell_mode");
    desk.keep("shell");
    desk.agent.pane.keys(kind === "gemini" ? "Escape" : "BSpace");
  });

  test("a busy agent queues a prompt, and is given no built-in", async () => {
    const { release, since } = await startWorking();
    desk.keep("busy");
    await desk.refuses(() => desk.run("clear"), 409, "agent_busy");
    expect(await desk.run("greet", "in the queue")).toMatchObject({ status: 200 });
    desk.keep("queued");
    release();
    await desk.heard(since, "WORKSPACE in the queue END");
    await desk.finished();
  });

  test(`a busy agent ${profile.queuesCommands ? "queues" : "is not given"} a command`, async () => {
    const { release, since } = await startWorking();
    const send = () => desk.run("skill:audit", "in the queue");
    if (profile.queuesCommands) expect(await send()).toMatchObject({ status: 200 });
    else await desk.refuses(send, 409, "agent_busy");
    release();
    if (profile.queuesCommands) await desk.heard(since, "SKILL-audit", "in the queue");
    await desk.finished();
  });

  test("Esc interrupts a busy agent, which then takes the next prompt", async () => {
    const { release } = await startWorking();
    expect(await desk.press("esc")).toMatchObject({ status: 200 });
    if (kind === "opencode") await desk.press("esc");
    await desk.until("idle");
    release();
    if (kind === "claude") {
      // It puts the interrupted prompt back, as a draft.
      await desk.agent.waitFor("❯\u00a0Take your time");
      await desk.refuses(() => desk.prompt("Do this instead"), 409, "draft_present");
      expect(await desk.press("esc", (await desk.screen()).revision)).toMatchObject({ status: 200 });
      await desk.agent.waitFor(/^❯\s*$/m);
    }
    await desk.turn(() => desk.prompt("Do this instead"), "Do this instead");
  });

  test.runIf(desk.multiplexer === "tmux")("a pane whose input is off is refused", async () => {
    const { tmux, pane } = desk.agent;
    tmux.run(["select-pane", "-d", "-t", pane.target]);
    onTestFinished(() => void tmux.run(["select-pane", "-e", "-t", pane.target]));
    await desk.refuses(() => desk.prompt("Hello"), 409, "pane_not_ready");
  });

  test("nothing is typed for an agent that is suspended, has exited or has been replaced", async () => {
    const { pids, waitFor } = desk.agent;
    const [{ instance }] = (await desk.relay.get("/panes")).body.panes;
    await desk.turn(() => desk.prompt("Still there?", { instance }), "Still there?");

    // Herdr's label outlives the agent for a moment.
    const either = [expect.toBeOneOf([404, 409]), expect.stringMatching(/not_an_agent|agent_gone/)];
    const gone = desk.multiplexer === "tmux" ? [404, "not_an_agent"] : either;
    // Gemini ignores Ctrl-Z, so the signal goes to the job itself.
    process.kill(-pids()[0], "SIGSTOP");
    await waitFor("Stopped");
    await refusesAll(...gone);

    await desk.kill();
    await refusesAll(...gone);

    await desk.restart();
    await desk.refuses(() => desk.prompt("touch escaped", { instance }), 409, "stale_instance");
    await desk.refuses(() => desk.run("greet", "", { instance }), 409, "stale_instance");
    await desk.turn(() => desk.prompt("Who is there?"), "Who is there?");
  });
}
