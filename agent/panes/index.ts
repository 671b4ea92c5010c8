import { messageOf } from "../../shared/errors.ts";
import type { PaneList, PaneSummary } from "../../shared/listing.ts";
import { findKind, keptVariables } from "../kinds/registry.ts";
import { log } from "../system/log.ts";
import { inLoginShell } from "../system/login-shell.ts";
import { herdr } from "./herdr/index.ts";
import { lookUp, noSuchPane, parseAddress } from "./lookup.ts";
import {
  DEFAULT_SESSION,
  type Machine,
  type Multiplexer,
  type Session,
  SessionStopped,
  thisMachine,
} from "./multiplexer.ts";
import { labelWithoutTitle, type OnUnanswered, type Pane, type Panes, type Survey, screenOf } from "./pane.ts";
import { glanceAtRecord, type RecordedState, readingOf, statusOf } from "./status.ts";
import { startTmux, tmux } from "./tmux/index.ts";

export const MULTIPLEXERS: readonly Multiplexer[] = [herdr, tmux];

/** A folder with no terminal, for a machine that has no multiplexer. */
export const HERE = "here";

export interface PanesOptions extends Partial<Machine> {
  /** Offers the pane `here`. */
  here?: { kind: string; cwd: string };
}

/** This machine's panes. Nothing is remembered from one call to the next. */
export function createPanes({ here, ...options }: PanesOptions = {}): Panes {
  const machine = thisMachine(options);
  const herePane: Pane | undefined = here && {
    id: HERE,
    instance: HERE,
    label: HERE,
    kind: here.kind,
    launch: { cwd: here.cwd, args: [], env: keptVariables(here.kind, machine.env) },
  };

  return {
    async find(text, purpose) {
      const address = parseAddress(text);
      if (address.id === HERE) {
        if (herePane && (!address.session || purpose === "list")) return herePane;
        throw noSuchPane("The pane `here` exists only under `slashwire local`, and in no session.");
      }
      const multiplexer = MULTIPLEXERS.find(({ idPattern }) => idPattern.test(address.id));
      if (!multiplexer) throw noSuchPane("That is not a pane id, such as w1:p2, tmux:3 or work/tmux:3.");
      return inCurrentFolder(await lookUp(multiplexer.sessions(machine), address, purpose));
    },

    surveyor(onEvent, ended) {
      const subscribed = new Set<string>();
      let last = new Map<string, Survey>();
      async function survey(key: string, session: Session, onFailure: () => void): Promise<[string, Survey]> {
        try {
          const found = await session.survey();
          if (session.subscribe && !subscribed.has(key)) {
            subscribed.add(key);
            void session.subscribe(onEvent, ended).then(() => subscribed.delete(key));
          }
          return [key, found];
        } catch (error) {
          if (error instanceof SessionStopped) return [key, []];
          onFailure();
          // A server that hangs still has its panes.
          return [key, (last.get(key) ?? []).map((pane) => ({ ...pane, mark: "" }))];
        }
      }
      return async (onUnanswered) => {
        const surveys = MULTIPLEXERS.flatMap(({ name, sessions }) =>
          sessions(machine).map((each) => survey(`${name} ${each.name}`, each, () => onUnanswered(name))),
        );
        last = new Map(await Promise.all(surveys));
        return [...[...last.values()].flat(), ...(herePane ? [{ id: HERE, mark: "" }] : [])];
      };
    },

    async list({ withTitles = false, onUnanswered } = {}) {
      const lists = MULTIPLEXERS.flatMap(({ name, sessions }) =>
        sessions(machine).map((each) => panesOf(name, each, onUnanswered)),
      );
      const panes = [...(await Promise.all(lists)).flat(), ...(herePane ? [herePane] : [])];
      return Promise.all(panes.map((pane) => summarize(pane, withTitles)));
    },

    async open(command, folder) {
      const words = inLoginShell(machine.env, command, folder);
      const session = await busiestSession(machine);
      return session ? session.open(words, folder) : startTmux(words, machine);
    },
  };
}

/** The running session with the most agents. A named one with none may be some other program's. */
async function busiestSession(machine: Machine): Promise<Session | undefined> {
  const sessions = MULTIPLEXERS.flatMap((multiplexer) => multiplexer.sessions(machine));
  const counted = await Promise.all(
    sessions.map(async (session) => {
      const agents = (await session.list().catch(() => undefined))?.length;
      return agents || (agents === 0 && session.name === DEFAULT_SESSION) ? { session, agents } : [];
    }),
  );
  return counted.flat().sort((a, b) => b.agents - a.agents)[0]?.session;
}

export async function paneList(source: Panes, withTitles?: boolean): Promise<PaneList> {
  const unanswered = new Set<string>();
  const panes = await source.list({ withTitles, onUnanswered: (multiplexer) => unanswered.add(multiplexer) });
  return toPaneList(panes, [...unanswered]);
}

export function toPaneList(panes: PaneSummary[], unanswered: string[]): PaneList {
  return unanswered.length > 0 ? { panes, unanswered } : { panes };
}

/** A session that fails costs only its own panes. */
async function panesOf(multiplexer: string, session: Session, onUnanswered?: OnUnanswered): Promise<Pane[]> {
  try {
    return await session.list();
  } catch (error) {
    if (error instanceof SessionStopped) return [];
    log("session_skipped", { multiplexer, session: session.name, error: messageOf(error) });
    onUnanswered?.(multiplexer);
    return [];
  }
}

async function inCurrentFolder(pane: Pane): Promise<Pane> {
  if (!findKind(pane.kind)?.record?.movesFolder) return pane;
  const screen = await screenOf(pane).catch(() => undefined);
  const { cwd = pane.launch.cwd } = screen ? await glanceAtRecord(pane, screen) : {};
  return { ...pane, screen, launch: { ...pane.launch, cwd } };
}

async function summarize(pane: Pane, withTitle: boolean): Promise<PaneSummary> {
  const recorded = pane.screen ? await glanceAtRecord(pane, pane.screen, { withVersion: true, withTitle }) : {};
  return summaryOf(pane, recorded, withTitle);
}

export function summaryOf(pane: Pane, recorded: RecordedState, withTitle: boolean): PaneSummary {
  const { id, instance, kind, launch, label = "", screen } = pane;
  return {
    pane: id,
    instance,
    agent_kind: kind,
    agent_name: findKind(kind)?.title,
    version: recorded.version,
    cwd: recorded.cwd ?? launch.cwd,
    label: withTitle ? recorded.title || label : (labelWithoutTitle(pane) ?? ""),
    status: screen ? statusOf(pane, recorded, readingOf(kind, screen)) : "unknown",
  };
}
