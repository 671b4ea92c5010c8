// Which session a pane id means.
import { ApiError } from "../../shared/errors.ts";
import { DEFAULT_SESSION, qualifiedId, type Session, SessionStopped } from "./multiplexer.ts";
import type { Pane, Purpose } from "./pane.ts";

export interface PaneAddress {
  session?: string;
  id: string;
}

export function parseAddress(text: string): PaneAddress {
  const slash = text.indexOf("/");
  return slash > 0 ? { session: text.slice(0, slash), id: text.slice(slash + 1) } : { id: text };
}

export function noSuchPane(reason: string): ApiError {
  return new ApiError("pane_not_found", `${reason} \`slashwire panes\` and GET /panes list the ids.`);
}

/** A prefix is only ever compared with the sessions' names, so it never becomes part of a path. */
export async function lookUp(sessions: Session[], { session, id }: PaneAddress, purpose: Purpose): Promise<Pane> {
  const named = (name: string): Session | undefined => sessions.find((each) => each.name === name);
  const mayGuess = purpose === "list" && !(session && (session === DEFAULT_SESSION || named(session)));
  const name = mayGuess ? DEFAULT_SESSION : (session ?? DEFAULT_SESSION);
  const chosen = named(name);
  if (!chosen) {
    if (mayGuess) return inOnlySession(sessions, id);
    throw noSuchPane(`There is no session "${name}" to look for pane ${id} in.`);
  }
  const pane = await chosen.find(id).catch((error: unknown) => {
    if (!(mayGuess && error instanceof SessionStopped)) throw error;
    return inOnlySession(
      sessions.filter((other) => other !== chosen),
      id,
    );
  });
  if (!pane) throw noSuchPane(`There is no pane ${qualifiedId(name, id)}.`);
  return pane;
}

/** A plain pane counts as having the id: the caller may have meant that one. */
async function inOnlySession(sessions: Session[], id: string): Promise<Pane> {
  const answers = await Promise.all(
    sessions.map(async (session) => {
      const found = await session.find(id).catch((error: unknown) => {
        return error instanceof ApiError && error.code === "not_an_agent" ? error : undefined;
      });
      return found ? [{ id: qualifiedId(session.name, id), found }] : [];
    }),
  );
  const [only, ...others] = answers.flat();
  if (!only) throw noSuchPane(`There is no pane ${id}.`);
  if (others.length > 0) {
    const ids = [only, ...others].map((answer) => answer.id).join(", ");
    throw new ApiError("pane_not_found", `Several sessions have a pane ${id}. Name one of: ${ids}.`);
  }
  if (only.found instanceof ApiError) throw only.found;
  return only.found;
}
