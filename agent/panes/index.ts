import { messageOf } from "../../shared/errors.ts";
import type { PaneSummary } from "../../shared/listing.ts";
import { log } from "../log.ts";
import { HERE, type Here, herePane, hereSummary } from "./here.ts";
import { lookUp, noSuchPane, parseAddress } from "./lookup.ts";
import { thisMachine } from "./machine.ts";
import { type Machine, type Session, SessionStopped } from "./multiplexer.ts";
import type { Panes } from "./pane.ts";
import { MULTIPLEXERS } from "./registry.ts";

export interface PanesOptions extends Partial<Machine> {
  /** Offers the pane `here`. */
  here?: Here;
}

/** This machine's panes. Nothing is remembered from one call to the next. */
export function createPanes({ here, ...options }: PanesOptions = {}): Panes {
  const machine = thisMachine(options);
  return {
    async find(text, purpose) {
      const address = parseAddress(text);
      if (address.id === HERE) {
        if (here && (!address.session || purpose === "list")) return herePane(here, machine.env);
        throw noSuchPane("The pane `here` exists only under `slashwire local`, and in no session.");
      }
      const multiplexer = MULTIPLEXERS.find(({ idPattern }) => idPattern.test(address.id));
      if (!multiplexer) throw noSuchPane("That is not a pane id, such as w1:p2, tmux:3 or work/tmux:3.");
      return lookUp(multiplexer.sessions(machine), address, purpose);
    },

    async list() {
      const lists = MULTIPLEXERS.flatMap(({ name, sessions }) => sessions(machine).map((each) => panesOf(name, each)));
      return [...(await Promise.all(lists)).flat(), ...(here ? [hereSummary(here)] : [])];
    },
  };
}

/** A session that fails costs only its own panes. */
async function panesOf(multiplexer: string, session: Session): Promise<PaneSummary[]> {
  try {
    return await session.list();
  } catch (error) {
    const stopped = error instanceof SessionStopped;
    if (!stopped) log("session_skipped", { multiplexer, session: session.name, error: messageOf(error) });
    return [];
  }
}
