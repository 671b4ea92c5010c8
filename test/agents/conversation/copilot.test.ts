import { describe, expect, test } from "vitest";
import { writeFiles } from "../../support/files.ts";
import { conversationTests } from "./common.ts";
import { SOON, useOffice } from "./office.ts";

describe("Copilot CLI's conversation", () => {
  const office = useOffice("copilot");
  conversationTests(office);

  test("a skill that is newer than the agent is reloaded first", async () => {
    writeFiles(office.computer.root, office.profile.skill("recent"));
    const { status, body } = await office.first.run("recent", { wait: true });
    expect([status, body.receipt], body.detail).toEqual([200, "recorded"]);
    expect(office.first.model.requests.at(-1).text).toContain("SKILL-recent");
    await office.first.until("idle");
  });

  test("after /new, which keeps the earlier session open, the pane has the new one", async () => {
    const { first } = office;
    const { conversation } = await first.page();
    expect((await first.run("new")).status).toBe(200);
    await expect.poll(async () => (await first.page()).conversation, SOON).not.toBe(conversation);
    await first.until("idle");
    await first.say("Only in the new one");
    await expect.poll(() => first.page(), SOON).toMatchObject({ title: "Only in the new one" });
    expect(await first.said()).toEqual(["Only in the new one"]);
  });
});
