import { describe, expect, test } from "vitest";
import { hasHerdr } from "../support/herdr-server.ts";
import { DESK_KINDS } from "../support/real-agent.ts";
import { commandTests } from "./running/commands.ts";
import { useDesk } from "./running/desk.ts";
import { refusalTests } from "./running/refusals.ts";
import { stateTests } from "./running/states.ts";

const MULTIPLEXERS = ["tmux", ...(hasHerdr("running") ? ["headless Herdr", "attached Herdr"] : [])];
const DESKS = MULTIPLEXERS.flatMap((multiplexer) => DESK_KINDS.map((kind) => [kind, multiplexer]));

describe.each([...DESKS, ["claude", "the Herdr double"]])("%s in %s", (kind, multiplexer) => {
  const desk = useDesk(kind, multiplexer);
  commandTests(desk);
  refusalTests(desk);
  stateTests(desk);

  test.runIf(kind === "codex")("a prompt is taken after /status and Esc, which redraw the composer", async () => {
    expect(await desk.run("status")).toMatchObject({ status: 200 });
    desk.agent.pane.keys("Escape");
    await desk.until("idle");
    desk.keep("after-status");
    await desk.turn(() => desk.prompt("After the status"), "After the status");
  });
});
