// A `slashwire connect` process behind a router of its own, with a stand-in agent in a Herdr double.
import { EventEmitter } from "node:events";
import { join } from "node:path";
import { writeFiles } from "../support/files.ts";
import { startHerdr } from "../support/herdr-double.ts";
import { router } from "../support/network.ts";
import { machine } from "../support/slashwire.ts";
import { standInScreen, TITLE } from "../support/stand-in-screen.ts";
import { check, root, until, withProcess } from "./scenario.ts";

/** Every host has this pane, as real ones would. */
export const PANE = "w1:p1";

/** Its one command is `on-<name>`. */
export async function startHost(relay, name) {
  const home = await router(relay.url, withProcess);
  const enrolment = { url: home.url, name, host_token: await relay.enrol("host", name) };
  const folder = writeFiles(join(root, name), {
    [`project/.claude/commands/on-${name}.md`]: "A command",
    "state/config.json": { json: { allow_run: true, relay: enrolment } },
  });
  const { env, start } = machine(folder, withProcess);
  const project = join(folder, "project");

  /** Every line that the agent was sent with Enter. */
  const submitted = [];
  /** Emits `paste` and `enter`, before the host hears that they arrived. */
  const typing = new EventEmitter();
  const herdr = await startHerdr(env, withProcess, { penalty: false });
  const pane = herdr.addPane({ agent: "claude", cwd: project, title: TITLE });
  let running;

  /** Gives the agent an empty composer, as its user would after a crash. */
  function clearPane() {
    const screen = standInScreen((event) => submitted.push(event.submitted));
    pane.screen = screen.draw();
    pane.onInput = ({ text, keys }) => {
      if (text) screen.paste(text);
      for (const key of keys) screen.press(key);
      pane.screen = screen.draw();
      typing.emit(keys.includes("enter") ? "enter" : "paste");
    };
  }

  function launch() {
    clearPane();
    running = start(["connect"]);
    running.ended.then(({ code, stderr }) => check(code === null, `${name} exited by itself: ${stderr.slice(-300)}`));
  }

  const connections = () => running.output.stderr.match(/ connected /g)?.length ?? 0;
  launch();
  await until(`${name} has connected`, () => connections() > 0);
  return {
    ...{ name, env, project, herdr, pane, submitted, typing, launch, clearPane, connections },
    stall: home.stall,
    kill: () => running.stop("SIGKILL"),
  };
}
