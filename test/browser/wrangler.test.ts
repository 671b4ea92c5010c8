import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parse, stringify } from "smol-toml";
import { onTestFinished, test } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { confinedTo, startMockModel } from "../support/mock-model.ts";
import { builtFile, machine } from "../support/slashwire.ts";
import { commandFiles, computer } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

const READY = /(?<=Ready on \S*)http:\/\/127\.0\.0\.1:\d+/;
const OFFLINE = { WRANGLER_SEND_METRICS: "false", WRANGLER_HIDE_BANNER: "true", CLOUDFLARE_CF_FETCH_ENABLED: "false" };

/** Serves this run's build under the project's wrangler.toml, and resolves to an owner's link. */
async function wranglerDev() {
  const { build: _, ...config } = parse(readFileSync("wrangler.toml", "utf8"));
  const code = crypto.randomUUID();
  const root = writeFiles(tempFolder(onTestFinished), {
    "wrangler.toml": stringify({ ...config, main: builtFile("worker.js") }),
    ".dev.vars": `SIGNING_SECRET=${crypto.randomUUID()}\nOWNER_CODE=${code}\n`,
  });
  const variables = { ...OFFLINE, ...confinedTo((await startMockModel(onTestFinished)).url) };
  const wrangler = machine(root, onTestFinished, variables, resolve("node_modules/wrangler/bin/wrangler.js"));
  const address = ["--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0"];
  const { output } = wrangler.start(["dev", ...address], { node: process.execPath });
  await eventually(() => output.stdout + output.stderr).toMatch(READY);
  return `${READY.exec(output.stdout)[0]}/#owner=${code}`;
}

test("under `wrangler dev` too, the page pairs, lists and runs", async () => {
  const desk = computer();
  desk.write(commandFiles("shop", { ship: "Release" }));
  await desk.json(["join", await wranglerDev(), "--allow-run"]);
  desk.start(["connect"]);
  const agent = await desk.startAgent();

  const { field, ...phone } = await openPhone((await desk.json(["pair", "phone"])).link);
  await phone.openPane("shop");
  await field.pressSequentially("/shi");
  await phone.option("/ship").tap();
  await phone.button("Send").tap();
  await phone.screen.getByText("❯ /ship").first().waitFor();
  await eventually(agent.submitted).toEqual(["/ship"]);
});
