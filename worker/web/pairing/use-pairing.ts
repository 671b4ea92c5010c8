import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { asFailure, createApi, type Failure, redeem } from "../api.ts";
import { forgetRecent } from "../composer/recent.ts";
import { forgetDrafts } from "../composer/use-draft.ts";
import type { Message } from "../notice.tsx";
import { readStored, store } from "../storage.ts";
import { explain, PAIR_COMMAND } from "../wording.ts";
import { INCOMPLETE, invitationIn, takeLinkFromAddress } from "./link.ts";
import { storedToken, storeToken } from "./token-store.ts";

interface State {
  token?: string;
  /** An invitation is being redeemed. */
  busy?: boolean;
  message?: Message;
  /** A link that did not pair, to be tried again or mended. */
  link?: string;
}

export interface Pairing extends State {
  pair(link: string): void;
  revoked(): void;
  signOut(): void;
  dismiss(): void;
}

/** Stored until the relay has answered, since the same link may be opened again in a new tab. */
const ATTEMPT_KEY = "slashwire.attempt";

const REVOKED: Message = {
  title: "This device is no longer paired",
  advice: "It was revoked, or replaced by another of the same name. Pair it again.",
};

const NOT_STORED: Message = {
  title: "This browser blocks storage",
  advice: "The pairing lasts until you close the page. Allow site data to keep the next one.",
};

export function usePairing(): Pairing {
  const [state, setState] = useState<State>(() => ({ token: storedToken() }));
  const attempt = useRef<string | undefined>(undefined);
  const keepToken = (rest: State): void => setState(({ token }) => ({ token, ...rest }));

  async function pair(link: string): Promise<void> {
    const invitation = invitationIn(link);
    if (typeof invitation !== "string") return keepToken({ message: invitation, link });
    keepToken({ busy: true });
    attempt.current = readStored<string>("localStorage", ATTEMPT_KEY) ?? attempt.current ?? crypto.randomUUID();
    store("localStorage", ATTEMPT_KEY, attempt.current);
    try {
      const { token } = await redeem(invitation, attempt.current);
      store("localStorage", ATTEMPT_KEY, undefined);
      attempt.current = undefined;
      setState({ token, message: storeToken(token) ? undefined : NOT_STORED });
    } catch (error) {
      const failure = asFailure(error);
      setState(({ token }) => ({ token, message: whyNotPaired(failure, token !== undefined), link }));
    }
  }

  /** Forgets the token of this render only: a late refusal must not undo a newer pairing, here or in another tab. */
  function forget(message?: Message): void {
    if (storedToken() === state.token) {
      storeToken(undefined);
      forgetRecent();
      forgetDrafts();
    }
    setState((now) => (now.token === state.token ? { token: storedToken(), busy: now.busy, message } : now));
  }

  useLayoutEffect(() => {
    function pairFromAddress(): void {
      const link = takeLinkFromAddress();
      if (link) pair(link);
    }
    pairFromAddress();
    addEventListener("hashchange", pairFromAddress);
  }, []);

  useLayoutEffect(() => {
    const { token } = state;
    // Without this, Safari erases a page's storage after seven days with no visit.
    if (token) void navigator.storage?.persist();
    function followOtherTab(): void {
      if (storedToken() === token) return;
      setState({ token: storedToken() });
      if (!token || storedToken()) return;
      // Only the relay can tell whether that tab signed out or was cut off.
      const api = createApi(token, () => setState((now) => (now.token ? now : { ...now, message: REVOKED })));
      api.device().catch(() => {});
    }
    addEventListener("storage", followOtherTab);
    return () => removeEventListener("storage", followOtherTab);
  }, [state.token]);

  return { ...state, pair, revoked: () => forget(REVOKED), signOut: () => forget(), dismiss: () => keepToken({}) };
}

function whyNotPaired(failure: Failure, alreadyPaired: boolean): Message {
  if (failure.code === "unreachable")
    return { title: "No connection", advice: "Check the network, then try the link again." };
  if (failure.code === "unauthorized") return INCOMPLETE;
  if (failure.status !== 401) return explain(failure);
  const title = "That link has expired or was already used";
  if (alreadyPaired) return { title, advice: "This device is still paired.", calm: true };
  return { title, advice: `A link works once, for ten minutes. Run ${PAIR_COMMAND} for a new one.` };
}
