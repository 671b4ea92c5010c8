import { describe } from "vitest";
import { AGENT_KINDS } from "../support/real-agent.ts";
import { commandTests } from "./running/commands.ts";
import { useDesk } from "./running/desk.ts";
import { refusalTests } from "./running/refusals.ts";
import { stateTests } from "./running/states.ts";

describe.each([...AGENT_KINDS.map((kind) => [kind, "tmux"]), ["claude", "Herdr"]])("%s in %s", (kind, multiplexer) => {
  const desk = useDesk(kind, multiplexer);
  commandTests(desk);
  refusalTests(desk);
  stateTests(desk);
});
