// What holds for every kind's conversation. Each kind's own file adds what only it can do.
import { expect, test } from "vitest";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { SOON } from "./office.ts";

const LONG_ANSWER = Array.from(
  { length: 60 },
  (_, index) => `${index + 1}. Finding **${index + 1}** in \`parser.ts\``,
).join("\n");
const brief = ({ messages }) => messages.map(({ role, text }) => `${role}: ${text}`);

/**
 * `asks`: the agent wants approval for a shell command. `steers`: a prompt cuts a streaming reply short, so it is
 * queued only for a moment. The tests follow on from one another.
 */
export function conversationTests(office, { asks = true, steers = false } = {}) {
  test("a new pane has no messages, and tells its version", async () => {
    expect(await office.first.page()).toEqual({ conversation: expect.any(String), status: "idle", messages: [] });
    expect((await office.first.summary()).version).toMatch(/^\d+\.\d+\.\d+/);
  });

  test("a long answer is waited for and read whole, without thinking or injected context", async () => {
    const { first } = office;
    first.model.reply({ text: LONG_ANSWER, thinking: "A private thought" });
    const answer = `${LONG_ANSWER}\n\n${MOCK_REPLY} ${first.model.requests.length + 1}.`;
    expect(await first.say("Review the parser")).toMatchObject({
      receipt: "recorded",
      status: "idle",
      parts: [{ text: answer }],
    });
    const page = await first.page();
    expect(brief(page)).toEqual(["user: Review the parser", `assistant: ${answer}`]);
    expect(Date.now() - Date.parse(page.messages[0].time)).toBeLessThan(120_000);
  });

  test("a command is recorded as one", async () => {
    const { body } = await office.first.run("hi", { arguments: "there", wait: true });
    expect(body).toMatchObject({ receipt: "recorded", parts: [{ text: expect.stringContaining(MOCK_REPLY) }] });
    expect((await office.first.said()).at(-1)).toContain("there");
  });

  test("a tool call is one line, with its input and output behind it", async () => {
    const { first } = office;
    const command = "touch made && echo some-$((6 * 7))";
    const lastTool = async () => (await first.page()).messages.findLast(({ role }) => role === "tool");
    first.model.callShell(command);
    const { body } = await first.prompt("Run it", { wait: true });
    if (asks) {
      expect([body.status, (await first.summary()).status]).toEqual(["blocked", "blocked"]);
      await expect.poll(lastTool, SOON).toMatchObject({ text: command, state: "running" });
      await first.press("enter");
    }
    await expect.poll(lastTool, SOON).toMatchObject({ name: expect.any(String), text: command, state: "done" });
    const whole = await first.get(`/messages/${(await lastTool()).id}`);
    expect(whole).toMatchObject({ input: command, output: expect.stringContaining("some-42") });
    await expect.poll(async () => brief(await first.page()).at(-1), SOON).toContain(MOCK_REPLY);
    await first.until("idle");
  });

  test("pages of any size add up to the conversation", async () => {
    const { messages } = await office.first.page();
    for (const limit of [1, 3]) {
      let [page, seen] = [{}, []];
      do {
        page = await office.first.page(`?limit=${limit}${page.before ? `&before=${page.before}` : ""}`);
        seen = [...page.messages, ...seen];
      } while (page.before);
      expect(seen).toEqual(messages);
    }
  });

  test("while a reply streams the pane is working, clear is refused and a prompt is queued", async () => {
    const { first } = office;
    const rest = Promise.withResolvers();
    first.model.reply({
      text: "First line\n\nSecond line\n\nThird",
      pace: (event) => event.includes("Second") && rest.promise,
    });
    try {
      expect((await first.prompt("Stream it")).body.receipt).toBe("recorded");
      await first.until("working");
      expect([(await first.summary()).status, (await first.page()).status]).toEqual(["working", "working"]);
      expect((await first.run("clear")).body.error).toBe("agent_busy");
      expect((await first.prompt("And then this")).body.receipt).toMatch(steers ? /queued|recorded/ : "queued");
    } finally {
      rest.resolve();
    }
    await expect
      .poll(async () => brief(await first.page()).slice(-2), SOON)
      .toEqual(["user: And then this", expect.stringContaining(MOCK_REPLY)]);
    await first.until("idle");
  });

  test("the command line prints the answer and the conversation", async () => {
    const { computer, first } = office;
    const { stdout } = await computer.run(["run", first.pane.id, "/hi again", "--wait"]);
    expect(stdout).toBe(`${MOCK_REPLY} ${first.model.requests.length}.\n`);
    expect((await computer.run(["messages", first.pane.id])).stdout).toContain(`> Review the parser\n\n${LONG_ANSWER}`);
  });

  test("two agents in one folder each have their own, also after clear", async () => {
    const { first } = office;
    const second = await office.open();
    office.second = second;
    expect((await second.page()).messages).toEqual([]);
    await second.say("Only the second was told this");
    await first.say("Only the first was told that");
    expect(await second.said()).toEqual(["Only the second was told this"]);
    expect((await first.said()).at(-1)).toBe("Only the first was told that");

    const old = await first.page("?limit=1");
    expect((await first.run("clear")).status).toBe(200);
    await expect.poll(async () => brief(await first.page()).join(), SOON).not.toMatch(/told/);
    await first.until("idle");
    await first.say("A fresh start for the first");
    await second.say("More for the second");
    expect((await first.said()).filter((text) => !text.startsWith("/"))).toEqual(["A fresh start for the first"]);
    expect(await second.said()).toEqual(["Only the second was told this", "More for the second"]);
    expect((await first.page()).conversation).not.toBe(old.conversation);
    expect((await first.page(`?before=${old.before}`)).error).toBe("stale_conversation");
  });
}
