import { expect, onTestFinished, test } from "vitest";
import { builtFile, client, productNode } from "../support/slashwire.ts";
import { tmuxServer } from "../support/tmux.ts";
import { newMachine, PATIENTLY } from "./setup.ts";

test("pair signs no device out unasked, or says so where it cannot ask", async () => {
  const laptop = newMachine();
  const { url } = await laptop.local();
  const { token } = await laptop.json(["pair", "--token"]);
  await laptop.json(["pair", "--token"]);
  expect((await laptop.json(["status"])).devices).toMatchObject([{}, { name: "phone" }, { name: "phone-2" }]);

  const tmux = tmuxServer(laptop.env, onTestFinished);
  for (const [answer, outcome, status] of [
    ["", "Nothing was changed", 200],
    ["y", "Bearer:", 401],
  ]) {
    const pane = tmux.open(`'${productNode}' '${builtFile("slashwire.cjs")}' pair phone --token; cat`, { width: 200 });
    await expect.poll(pane.capture, PATIENTLY).toContain("Replace it? [y/N]");
    pane.type(`${answer}\r`);
    await expect.poll(pane.capture, PATIENTLY).toContain(outcome);
    expect((await client(url, token).get("/device")).status).toBe(status);
  }

  const script = await laptop.run(["pair", "phone", "--token", "--json"]);
  expect(script).toMatchObject({ code: 0, stderr: expect.stringContaining("already paired as phone") });
  expect((await client(url, JSON.parse(script.stdout).token).get("/device")).body.name).toBe("phone");
});
