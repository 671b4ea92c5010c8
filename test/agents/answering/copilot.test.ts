import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { SOON, useOffice } from "../conversation/office.ts";

describe("Copilot CLI", () => {
  const office = useOffice("copilot", { width: 90, height: 30 });

  async function post(route, request = {}) {
    const { status, body } = await office.relay.post(`${office.first.session}/${route}`, request);
    expect(status, body.detail).toBe(200);
    return body;
  }

  /** Has the model make `reply`, and answers the question that follows. Resolves to that question. */
  async function answer(reply, label, text = undefined) {
    const { first } = office;
    first.model.reply(reply);
    await post("prompt", { text: "Go on" });
    const { revision, question } = await vi.waitUntil(async () => {
      const screen = await first.get("/screen");
      return screen.question && screen;
    }, SOON);
    const { id } = question.options.find((option) => option.label.startsWith(label));
    await post("answer", { revision, options: [id], text });
    await first.until("idle");
    return question;
  }
  const heard = () => office.first.model.requests.at(-1).text;
  const isMade = (name) => existsSync(join(office.first.project, name));

  test("an approval has its whole command, however long", async () => {
    const shell = ["touch made", ...Array.from({ length: 40 }, (_, index) => `echo step ${index}`)].join("\n");
    expect((await answer({ shell }, "Yes")).text).toBe(shell);
    expect(isMade("made")).toBe(true);
  });

  test("a refusal takes a reason", async () => {
    await answer({ shell: "touch refused" }, "No", "Use another name");
    expect([isMade("refused"), heard()]).toEqual([false, expect.stringContaining("Use another name")]);
  });

  test.each([
    ["Blue", undefined],
    ["Other", "Green"],
  ])("the model's question is answered with %s", async (label, text) => {
    const requestedSchema = { properties: { colour: { type: "string", enum: ["Red", "Blue"] } } };
    const question = await answer({ tool: "ask_user", input: { message: "Which?", requestedSchema } }, label, text);
    expect([question.text, heard()]).toEqual([
      expect.stringContaining("Which?"),
      expect.stringContaining(text ?? label),
    ]);
  });

  test("an interrupted prompt that it puts back is returned", async () => {
    office.first.model.hold();
    await post("prompt", { text: "Take your time" });
    await office.first.until("working");
    expect(await post("interrupt")).toMatchObject({ status: "idle", returned: "Take your time" });
  });

  test("a draft is discarded, and returned", async () => {
    const { first } = office;
    first.pane.type("my draft", { bracketed: true });
    await first.waitFor("my draft");
    const { revision } = await first.get("/screen");
    expect(await post("draft", { revision, action: "discard" })).toMatchObject({ returned: "my draft" });
  });

  test("its modes are switched", async () => {
    for (const mode of ["plan", "interactive"]) expect(await post("mode", { mode })).toMatchObject({ mode });
  });
});
