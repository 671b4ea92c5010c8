import { messageOf } from "../../shared/errors.ts";
import type { PaneSummary } from "../../shared/listing.ts";
import { findKind, keptVariables } from "../kinds/registry.ts";
import { log } from "../system/log.ts";
import type { Environment } from "../system/programs.ts";
import { herdr } from "./herdr/index.ts";
import { lookUp, noSuchPane, parseAddress } from "./lookup.ts";
import type { Multiplexer } from "./multiplexer.ts";
import { type Machine, type Session, SessionStopped, thisMachine } from "./multiplexer.ts";
import type { Pane, Panes } from "./pane.ts";
import { tmux } from "./tmux/index.ts";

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
      const panes = [...(await Promise.all(lists)).flat(), ...(here ? [hereSummary(here)] : [])];
      return panes.map((pane) => ({ ...pane, agent_name: findKind(pane.agent_kind)?.title }));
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

export const MULTIPLEXERS: readonly Multiplexer[] = [herdr, tmux];

// The pane `here`: a folder with no terminal, for a machine that has no multiplexer.

export const HERE = "here";

export interface Here {
  kind: string;
  cwd: string;
}

export function herePane({ kind, cwd }: Here, host: Environment): Pane {
  return { id: HERE, instance: HERE, kind, launch: { cwd, args: [], env: keptVariables(kind, host) } };
}

export function hereSummary({ kind, cwd }: Here): PaneSummary {
  return { pane: HERE, instance: HERE, agent_kind: kind, cwd, label: HERE, status: "unknown" };
}
