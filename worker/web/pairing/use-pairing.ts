import { useLayoutEffect, useState } from "preact/hooks";
import { asFailure, type Failure, redeem } from "../api.ts";
import { forgetRecent } from "../composer/recent.ts";
import { forgetDrafts } from "../composer/use-draft.ts";
import type { Message } from "../notice.tsx";
import { explain } from "../wording.ts";
import { invitationIn, takeLinkFromAddress } from "./link.ts";
import { storedToken, storeToken } from "./token-store.ts";

interface State {
  token?: string;
  /** An invitation is being redeemed. */
  busy?: boolean;
  message?: Message;
  /** A link that got no answer, and may still be good. */
  unanswered?: string;
}

export interface Pairing extends State {
  pair(link: string): void;
  revoked(): void;
  signOut(): void;
  dismiss(): void;
}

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
  const keepToken = (rest: State): void => setState(({ token }) => ({ token, ...rest }));

  async function pair(link: string): Promise<void> {
    const invitation = invitationIn(link);
    if (typeof invitation !== "string") return keepToken({ message: invitation });
    keepToken({ busy: true });
    try {
      const { token } = await redeem(invitation);
      setState({ token, message: storeToken(token) ? undefined : NOT_STORED });
    } catch (error) {
      const failure = asFailure(error);
      const unanswered = failure.code === "unreachable" ? link : undefined;
      setState(({ token }) => ({ token, message: whyNotPaired(failure, token !== undefined), unanswered }));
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
    addEventListener("storage", () =>
      setState((now) => (now.token === storedToken() ? now : { token: storedToken() })),
    );
  }, []);

  return { ...state, pair, revoked: () => forget(REVOKED), signOut: () => forget(), dismiss: () => keepToken({}) };
}

function whyNotPaired(failure: Failure, alreadyPaired: boolean): Message {
  if (failure.code === "unreachable")
    return { title: "No connection", advice: "Check the network, then try the link again." };
  if (failure.status !== 401) return explain(failure);
  const title = "That link has expired or was already used";
  if (alreadyPaired) return { title, advice: "This device is still paired.", calm: true };
  return { title, advice: "A link works once, for ten minutes. Run `slashwire pair phone` for a new one." };
}
