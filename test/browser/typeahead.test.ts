import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_COMMANDS } from "../../shared/limits.ts";
import { standIn, started } from "../support/stand-in.ts";
import { commandFiles, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

const LONG = `Check the change against the style guide. ${"Look at names, tests and error handling. ".repeat(8)}The end.`;

/** Opens the pane `here`, which needs no terminal. */
async function openFolder(files = {}, options = {}) {
  const desk = await startDesk({ files });
  const phone = await openPhone(await desk.link(), options);
  await phone.openPane("notes");
  return { desk, ...phone };
}

const notes = (commands) => commandFiles("notes", commands);
const activeName = (page) =>
  page.evaluate(() => {
    const id = document.activeElement.getAttribute("aria-activedescendant");
    return document.querySelector(`#${id}[aria-selected=true] .name`)?.textContent;
  });

test("a slash opens the list in the server's order, and typing ranks it without asking again", async () => {
  const phone = await openFolder(
    notes({ audit: "Like Zip_Up, but slower", "team/zip-up": "", "unzip-up": "", "zipper-up": "", Zip_Upload: "" }),
  );
  await phone.field.pressSequentially("/");
  const { body } = await phone.desk.relay.get("/commands?pane=here");
  const served = body.commands.slice(0, 10).map(({ name }) => `/${name}`);
  await eventually(async () => (await phone.names()).slice(0, 10)).toEqual(served);

  await phone.field.pressSequentially("zip-u");
  expect(await phone.names()).toEqual(["/Zip_Upload", "/team:zip-up", "/unzip-up", "/zipper-up", "/audit"]);
  await phone.field.pressSequentially("qq");
  await phone.sees("No command matches");
  expect(await phone.field.getAttribute("aria-expanded")).toBe("false");
  expect(phone.sent("/commands").map((request) => new URL(request.url()).search)).toEqual([
    "?pane=here&surface=pane&limit=5000&mcp=false",
    "?pane=here&surface=runner&limit=5000&mcp=false",
  ]);
});

test("the list is fetched anew at each opening and on returning to the foreground", async () => {
  const phone = await openFolder(notes({ first: "" }));
  await phone.field.pressSequentially("/");
  await phone.option("/first").waitFor();

  phone.desk.write(notes({ second: "" }));
  await phone.setVisibility("hidden");
  await phone.setVisibility("visible");
  await phone.option("/second").waitFor();

  await phone.field.press("Backspace");
  rmSync(join(phone.desk.root, "notes/.claude/commands/first.md"));
  const gate = Promise.withResolvers();
  await phone.page.route("**/commands?*", (route) => gate.promise.then(() => route.continue()));
  await phone.field.pressSequentially("/");
  await phone.sees("Loading commands…");
  expect(await phone.names()).toEqual([]);
  gate.resolve();
  await phone.option("/second").waitFor();
  expect(await phone.names()).not.toContain("/first");
});

test("a row has its hint and badges, expands, and on a tap fills the composer without taking the focus", async () => {
  const phone = await openFolder({
    "notes/.claude/commands/check.md": `---\ndescription: ${LONG}\nargument-hint: <branch>\n---\nCheck.`,
    "home/.claude/skills/compare/SKILL.md": "---\nname: compare\ndescription: Compare two files\n---\nCompare.",
  });
  await phone.button("Commands").tap();
  await phone.field.evaluate((field) => field.addEventListener("blur", () => field.classList.add("was-blurred")));
  const badges = (name) => phone.option(name).locator(".badge").allTextContents();
  const row = phone.option("/check");
  await row.getByText("<branch>").waitFor();
  expect([await badges("/check"), await badges("/compare")]).toEqual([
    ["project", "command"],
    ["user", "skill"],
  ]);

  const oneLine = (await row.boundingBox()).height;
  await row.locator(".more").tap();
  await eventually(async () => (await row.boundingBox()).height).toBeGreaterThan(oneLine * 2);
  const [open, below] = [await row.boundingBox(), await phone.option("/compare").boundingBox()];
  expect(below.y).toBeCloseTo(open.y + open.height, -0.5);
  expect(await phone.field.inputValue()).toBe("/");
  await phone.expectAccessible();

  await phone.page.keyboard.type("compac");
  expect(await badges("/compact")).toEqual(["built-in"]);
  await phone.option("/compact").tap();
  await phone.page.keyboard.type("keep the plan");
  expect(await phone.field.inputValue()).toBe("/compact keep the plan");
  expect(await phone.names()).toEqual([]);
  expect(await phone.field.getAttribute("class")).toBeNull();
});

test("a picked command's hint stays in view while its arguments are typed", async () => {
  const { page, field, ...phone } = await openFolder({
    "notes/.claude/commands/check.md": "---\nargument-hint: <branch>\n---\nCheck.",
  });
  await field.pressSequentially("/chec");
  await phone.option("/check").tap();
  await page.keyboard.type("main");
  expect(await page.locator(`#${await field.getAttribute("aria-describedby")}`).textContent()).toBe("/check <branch>");
  await phone.expectAccessible();
  await field.fill("something else");
  expect(await page.getByText("<branch>").count()).toBe(0);
});

test("on a computer, a slash opens the list with no click in the composer", async () => {
  const desk = await startDesk({ files: notes({ first: "" }) });
  const { page, field, option } = await openPhone(await desk.link(), { isMobile: false, hasTouch: false });
  await page.getByRole("link", { name: "notes" }).press("Enter");
  await field.waitFor();
  await page.keyboard.type("/");
  await option("/first").waitFor();
});

test("picking a command keeps the text that was already typed", async () => {
  const phone = await openFolder(notes({ explain: "", fix: "" }));
  await phone.field.fill("the parser");
  await phone.button("Commands").tap();
  await phone.option("/explain").tap();
  expect(await phone.field.inputValue()).toBe("/explain the parser");
  await phone.button("Commands").tap();
  await phone.option("/fix").tap();
  expect(await phone.field.inputValue()).toBe("/fix the parser");
});

test("mending a name in the middle, or reopening the list, goes by the name", async () => {
  const { page, field } = await openFolder(notes({ aaa: "", "zq-review": "" }));
  await field.fill("/zq-revew parser");
  await field.evaluate((element) => element.setSelectionRange(7, 7));
  await page.keyboard.type("i");
  await eventually(() => activeName(page)).toBe("/zq-review");
  await page.keyboard.press("Enter");
  expect(await field.inputValue()).toBe("/zq-review parser");

  await field.fill("the parser");
  await field.evaluate((element) => element.setSelectionRange(0, 0));
  await page.keyboard.type("/zq");
  await eventually(() => activeName(page)).toBe("/zq-review");
  await page.keyboard.press("Enter");
  expect(await field.inputValue()).toBe("/zq-review the parser");

  await field.fill("/zq");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowDown");
  await eventually(() => activeName(page)).toBe("/zq-review");
});

test("a hardware keyboard drives the combobox", async () => {
  const { page, field, ...phone } = await openFolder(notes({ "zq-a": "", "zq-b": LONG, "zq-c": "" }));
  await field.pressSequentially("/zq-");
  await eventually(() => activeName(page)).toBe("/zq-a");
  expect(await field.getAttribute("aria-expanded")).toBe("true");
  expect(await field.getAttribute("aria-controls")).toBe(await page.getByRole("listbox").getAttribute("id"));

  const visited = [];
  for (const key of ["ArrowUp", "ArrowDown", "PageDown", "ArrowUp"]) {
    await page.keyboard.press(key);
    visited.push(await activeName(page));
  }
  expect(visited).toEqual(["/zq-c", "/zq-a", "/zq-c", "/zq-b"]);
  await page.keyboard.press("ArrowRight");
  expect(await page.locator(".expanded .name").textContent()).toBe("/zq-b");

  await page.keyboard.press("Escape");
  expect(await field.getAttribute("aria-expanded")).toBe("false");
  expect(await field.getAttribute("aria-activedescendant")).toBeNull();
  expect(await field.inputValue()).toBe("/zq-");

  await page.keyboard.press("ArrowDown");
  await eventually(() => activeName(page)).toBe("/zq-a");
  await page.keyboard.press("Tab");
  expect(await field.inputValue()).toBe("/zq-a ");
  expect(await phone.hasFocus()).toBe(true);
});

test("a list that was cut says so, keeps few rows in the document, and can be followed to its end", async () => {
  const many = Array.from({ length: MAX_COMMANDS + 10 }, (_, index) => [`task-${index}`, `Number ${index}`]);
  const { page, ...phone } = await openFolder(notes(Object.fromEntries(many)));
  const { body } = await phone.desk.relay.get(`/commands?pane=here&limit=${MAX_COMMANDS}`);
  const nameAt = (index) => `/${body.commands.at(index).name}`;
  const middleOfList = () =>
    page.getByRole("listbox").evaluate((list) => {
      const { x, y, height } = list.getBoundingClientRect();
      return document.elementFromPoint(x + 50, y + height / 2).closest("[role=option]")?.ariaPosInSet;
    });

  await phone.field.pressSequentially("/");
  await phone.sees(`5,000 commands · list cut short, ${body.total - MAX_COMMANDS} commands left out`);
  await page.getByRole("listbox").evaluate((list) => list.scrollTo(0, (list.scrollHeight - list.clientHeight) / 2));
  await eventually(middleOfList).toMatch(/^250[01]$/);
  expect((await phone.names()).length).toBeLessThan(50);
  expect(await activeName(page)).toBe(nameAt(0));

  await page.keyboard.type("task");
  await eventually(middleOfList).toMatch(/^\d$/);
  await phone.field.fill("/");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  expect(await phone.field.inputValue()).toBe(`${nameAt(-1)} `);
});

test("an empty list is not an error", async () => {
  const phone = await openFolder();
  // Every kind that `local` offers has built-ins, so the real reply is emptied on its way.
  await phone.page.route("**/commands?*", async (route) => {
    await route.fulfill({ json: { ...(await (await route.fetch()).json()), commands: [] } });
  });
  await phone.field.pressSequentially("/");
  await phone.sees("This agent has no commands to list.");
  expect(await phone.page.getByRole("alert").count()).toBe(0);
  await phone.expectAccessible();
});

test("a list that cannot be refreshed is withdrawn", async () => {
  const phone = await openFolder(notes({ first: "" }));
  await phone.field.pressSequentially("/");
  await phone.option("/first").waitFor();
  await phone.context.setOffline(true);
  await phone.setVisibility("visible");
  await phone.page.locator(".typeahead").getByText("No connection").waitFor();
  expect(await phone.names()).toEqual([]);
  expect(await phone.page.getByRole("alert").count()).toBe(1);
  await phone.context.setOffline(false);
  await phone.option("/first").waitFor();
});

test("several words search together, and each row shows where it matches", async () => {
  const description = `${"Explains a good deal before it comes to the point. ".repeat(2)}Shows the zrate zlimit.`;
  const { page, field, ...phone } = await openFolder(notes({ usage: description, "z-re-a-t-e": "" }));
  const marks = (name) => phone.option(name).locator("mark").allTextContents();
  await field.pressSequentially("/zrate");
  await eventually(phone.names).toEqual(["/usage", "/z-re-a-t-e"]);
  expect(await marks("/z-re-a-t-e")).toEqual([..."zrate"]);

  await page.keyboard.type(" zlim");
  await eventually(() => marks("/usage")).toEqual(["zrate", "zlim"]);
  expect(await phone.names()).toEqual(["/usage"]);
  const { x, width } = await page.locator("mark").last().boundingBox();
  expect(x + width).toBeLessThan(340);
  await phone.option("/usage").tap();
  expect(await field.inputValue()).toBe("/usage ");
});

test("words after a command's whole name are its arguments, and no search", async () => {
  const { page, field, ...phone } = await openFolder(notes({ ship: "Ship to staging" }));
  await field.pressSequentially("/ship");
  await phone.option("/ship").waitFor();
  await page.keyboard.type(" to staging");
  expect([await phone.names(), await field.inputValue()]).toEqual([[], "/ship to staging"]);
});

test("this device's recent commands come first, also after a reload, until it signs out", async () => {
  const { page, field, ...phone } = await openFolder(notes({ "zq-a": "", "zq-b": "" }));
  await field.fill("/zq-b now");
  await phone.button("Copy").tap();
  await field.fill("");
  await page.reload();
  await field.pressSequentially("/");
  await eventually(async () => (await phone.names()).slice(0, 2)).toEqual(["/zq-b", "/zq-a"]);
  await page.keyboard.type("zq");
  expect(await phone.names()).toEqual(["/zq-b", "/zq-a"]);

  await page.evaluate(() => location.assign("#device"));
  page.once("dialog", (dialog) => dialog.accept());
  await phone.button("Sign out").tap();
  await eventually(() => page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});

test("a list-only device finds Codex's skills, and copies one as Codex takes it", async () => {
  const skill = "---\nname: zaudit\ndescription: Looks things over\n---\nLook.";
  const desk = await startDesk({ files: { "shop/.agents/skills/zaudit/SKILL.md": skill } });
  await started(desk.tmux.open(standIn(desk.root, "bin/codex"), { cwd: join(desk.root, "shop") }));
  const phone = await openPhone(await desk.link("--list-only"));
  await phone.openPane("shop");
  await phone.field.pressSequentially("/zaud");
  await phone.option("/zaudit").tap();
  await phone.button("Copy").tap();
  await eventually(phone.clipboard).toBe("$zaudit");
});
