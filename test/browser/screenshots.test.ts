// The guide's pictures, from a real Claude Code and a mock model. With SLASHWIRE_SCREENSHOTS=1 they are saved.
import { expect, test } from "vitest";
import { useOffice } from "../agents/conversation/office.ts";
import { commandFiles } from "./desk.ts";
import { phones } from "./phone.ts";

const openPhone = phones();

const files = commandFiles("shop", {
  "review-diff": "Review the staged changes",
  "release-notes": "Draft the notes since the last tag",
});
const office = useOffice("claude", { folder: "shop", files });

const ANSWER = `The total is wrong because **each line is rounded** before the sum:

\`\`\`ts
lines.reduce((sum, line) => sum + round(line.price), 0)
\`\`\`

Rounding once, at the end, fixes all three failing tests.`;

const QUESTION = {
  header: "Old orders",
  question: "Should old orders be recalculated?",
  multiSelect: false,
  options: [
    { label: "Leave them", description: "Invoices stay as they were sent" },
    { label: "Recalculate", description: "Some totals change by a cent" },
  ],
};

test("the guide's steps lead to what its pictures show", async () => {
  const { model } = office.first;
  await office.open({ folder: "website" });
  const { page, field, ...phone } = await openPhone((await office.computer.json(["pair", "phone"])).link, {
    viewport: { width: 390, height: 720 },
  });
  const picture = (name) => page.screenshot({ path: process.env.SLASHWIRE_SCREENSHOTS && `docs/images/${name}.png` });

  await phone.openPane("shop");
  model.reply({ text: ANSWER, bare: true });
  await phone.send("Why do the checkout tests fail?");
  await phone.conversation.getByText("fixes all three").waitFor();
  await page.getByText(/^(Idle|Done)$/).waitFor();
  await picture("conversation");

  await field.fill("/re");
  await phone.option("/review-diff").waitFor();
  await picture("commands");

  model.reply({ tool: "AskUserQuestion", input: { questions: [QUESTION] } });
  await phone.send("Fix it");
  await phone.question.getByText("Invoices stay as they were sent").waitFor();
  await picture("question");

  await page.goBack();
  await phone.sees("Needs input");
  expect(await page.locator(".pane-row .name").first().textContent()).toBe("shop");
  await picture("home");
});
