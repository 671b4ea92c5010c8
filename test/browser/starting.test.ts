import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeLoginProfile } from "../support/login-profile.ts";
import { openShop, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

test("an agent is started from Home, in a folder that one has worked in, and its pane opens", async () => {
  const desk = await startDesk();
  const [cwd, program] = [join(desk.root, "old shop"), join(desk.root, "claude")];
  desk.write({ "old shop/a": "", "home/.claude.json": { json: { projects: { [cwd]: {} } } } });
  symlinkSync(join(import.meta.dirname, "../support/stand-in-program.ts"), program);
  writeFileSync(`${program}.sh`, `#!/bin/sh\nexec node ${program}\n`, { mode: 0o755 });
  writeLoginProfile(desk, { claude: `${program}.sh` }, { RECORD: join(desk.root, "record.jsonl") });

  const { page, field, ...phone } = await openPhone(await desk.link());
  await page.getByRole("button", { name: "Start an agent" }).tap();
  await page.getByLabel("Folder").selectOption(cwd);
  await phone.expectAccessible();
  await page.getByRole("button", { name: "Start", exact: true }).tap();
  await field.waitFor();
  expect((await desk.relay.get("/panes")).body.panes[0]).toMatchObject({ pane: "tmux:0", cwd });
  expect(page.url()).toContain("tmux%3A0");
});

test("an @ offers the pane's files, and the one that is picked is sent", async () => {
  const files = { "shop/src/basket.ts": "", "shop/docs/the basket.md": "", "shop/README.md": "" };
  const { agent, field, page, ...phone } = await openShop(openPhone, { files });
  await field.pressSequentially("read @bskt");
  const offered = page.getByRole("region", { name: "Files" }).getByRole("button");
  await eventually(() => offered.count()).toBe(2);
  await phone.expectAccessible();
  await offered.filter({ hasText: "src/basket.ts" }).tap();
  await page.keyboard.type("for me@home");
  expect(await offered.count()).toBe(0);
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["read @src/basket.ts for me@home"]);
});

test("a command that needs a restart offers one, and is then sent to the new process", async () => {
  const { field, page, ...phone } = await openShop(openPhone);
  await page.route("**/command", (route) =>
    route.fulfill({ status: 409, json: { error: "needs_reload", detail: "" } }),
  );
  await page.route("**/restart", (route) => route.fulfill({ json: { instance: "new" } }));
  await field.fill("/late now");
  await phone.button("Send").tap();
  await phone.button("Restart and send").tap();
  await eventually(() => phone.sent("/command").length).toBe(2);
  expect(phone.sent("/command")[1].postDataJSON()).toEqual({ command: "late", arguments: "now", instance: "new" });
});
