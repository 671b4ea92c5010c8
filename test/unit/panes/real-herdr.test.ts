// What the double imitates, checked against Herdr itself.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasHerdr } from "../../support/herdr-server.ts";
import { PATIENCE, recorded, standIn, started } from "../../support/stand-in.ts";
import { desk, refusal } from "./desk.ts";

async function recorder(options, SHOW = "") {
  const place = desk();
  const RECORD = join(place.root, "keys");
  const pane = (await place.realHerdr(options)).open(standIn(place.root, "bin/claude"), {
    variables: { RECORD, SHOW },
  });
  await started(pane);
  const { terminal } = await place.panes.find(pane.id, "run");
  return { ...place, pane, terminal, keys: () => recorded(RECORD) };
}

describe.runIf(hasHerdr("terminal"))("the real Herdr", () => {
  test.each([false, true])("lists, reads and types, with attached: %s", async (attached) => {
    const { env, panes, pane, terminal, keys } = await recorder({ attached }, "\x1b]2;Ready\x07");
    expect(await panes.list()).toMatchObject([{ pane: pane.id, agent_kind: "claude", cwd: env.HOME }]);
    expect(await terminal.read()).toEqual({ ansi: expect.stringContaining("started"), title: "Ready" });

    await terminal.paste("é\n日本");
    for (const key of ["1", "up", "enter", "esc", "tab", "space", "backspace", "ctrl+j", "shift+tab"])
      await terminal.press(key);
    await expect.poll(keys, PATIENCE).toBe("\x1b[200~é\n日本\x1b[201~1\x1b[A\r\x1b\t \x7f\n\x1b[Z");

    pane.close();
    await expect(terminal.read()).rejects.toMatchObject(refusal("agent_gone"));
  });

  test("prints cells that were never written in the style before them", async () => {
    const { terminal } = await recorder({}, "\x1b[1ma\x1b[0m\x1b[2Cb");
    expect((await terminal.read()).ansi).toContain("\x1b[1ma  \x1b[0mb");
  });

  test("gives the live screen of a pane that is scrolled back, and leaves it there", async () => {
    const lines = Array.from({ length: 200 }, (_, index) => `line ${index}\n`).join("");
    const { pane, terminal, keys } = await recorder({ attached: true }, lines);
    const live = await terminal.read();

    pane.scrollUp();
    await expect.poll(() => pane.info().scroll.offset_from_bottom, PATIENCE).toBe(60);
    expect(pane.capture()).not.toContain("started");

    expect(await terminal.read()).toEqual(live);
    await terminal.press("1");
    await expect.poll(keys, PATIENCE).toBe("1");
    expect(pane.info().scroll.offset_from_bottom).toBe(60);
  });
});
