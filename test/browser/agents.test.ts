// The whole loop on the page, with each real agent and a mock model.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { useOffice } from "../agents/conversation/office.ts";
import { PROFILES } from "../agents/running/profiles.ts";
import { MOCK_REPLY } from "../support/mock-model-protocols.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

describe.each(Object.keys(PROFILES))("%s", (kind) => {
  const office = useOffice(kind, { files: PROFILES[kind].files });

  test("a prompt is answered, a command approved by button, and a turn stopped before the next prompt", async () => {
    const { model, project } = office.first;
    const { page, field, conversation, question, ...phone } = await openPhone(
      (await office.computer.json(["pair", "phone"])).link,
    );
    const said = () => conversation.getByRole("article", { name: "You" }).allTextContents();
    const isAtRest = () => page.getByText(/^(Idle|Done)$/).waitFor();
    await page.getByRole("link", { name: /^project / }).tap();

    model.reply({ text: "That is **easy**." });
    await phone.send("first");
    await conversation.locator("strong").getByText("easy").waitFor();
    await isAtRest();

    model.callShell("touch approved");
    await phone.send("second");
    await question
      .getByRole("button", { name: /^(Yes|Allow)/ })
      .first()
      .tap();
    await conversation.getByText(`${MOCK_REPLY} 3.`).waitFor();
    expect(existsSync(join(project, "approved"))).toBe(true);
    await conversation.getByRole("button", { name: "touch approved" }).tap();
    await conversation.locator("pre").getByText("touch approved").waitFor();
    await isAtRest();

    const release = model.hold();
    await phone.sendAndWait("third");
    await eventually(() => model.requests.length).toBe(4);
    await Promise.all([page.waitForResponse("**/interrupt"), phone.button("Stop").tap()]);
    await isAtRest();
    release();
    // Some agents take the prompt back, and it is then the phone's to edit.
    expect(["", "third"]).toContain(await field.inputValue());

    await phone.send("fourth");
    await conversation.getByText(`${MOCK_REPLY} 5.`).waitFor();
    expect((await said()).filter((text) => text !== "third")).toEqual(["first", "second", "fourth"]);
  });
});
