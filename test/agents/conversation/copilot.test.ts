import { describe, expect, test } from "vitest";
import { conversationTests } from "./common.ts";
import { SOON, useOffice } from "./office.ts";

describe("Copilot CLI's conversation", () => {
  const office = useOffice("copilot");
  conversationTests(office);

  test("after /new, which keeps the earlier session open, the pane has the new one", async () => {
    const { first } = office;
    const { conversation } = await first.page();
    expect((await first.run("new")).status).toBe(200);
    await expect.poll(async () => (await first.page()).conversation, SOON).not.toBe(conversation);
    await first.until("idle");
    await first.say("Only in the new one");
    await expect.poll(first.page, SOON).toMatchObject({ title: "Only in the new one" });
    expect(await first.said()).toEqual(["Only in the new one"]);
  });
});
