import type { Message } from "../notice.tsx";

const FOR_A_MACHINE: Message = {
  title: "That link is for a machine",
  advice:
    "It has not been used. On the machine, run `slashwire join LINK`. For this device, run `slashwire pair phone`.",
};

const NOT_A_LINK: Message = {
  title: "That is not a pairing link",
  advice: "Paste the whole link that `slashwire pair phone` prints. It has `#pair=` in it.",
};

/** The invitation in a pairing link for this relay, or why there is none. */
export function invitationIn(link: string): string | Message {
  const [, origin, purpose, invitation] = /(https?:\/\/[^/\s#]+)\S*#(pair|join|owner)=([\w.~-]+)/i.exec(link) ?? [];
  if (!origin || !invitation) return NOT_A_LINK;
  if (purpose !== "pair") return FOR_A_MACHINE;
  if (origin.toLowerCase() === location.origin) return invitation;
  return {
    title: "That link is for another relay",
    detail: `It belongs to ${origin}.`,
    advice: "Open it in a browser.",
  };
}

/** Removes an invitation from the address bar and the history, and returns the link that held it. */
export function takeLinkFromAddress(): string | undefined {
  if (!/^#(pair|join|owner)=/.test(location.hash)) return undefined;
  const link = location.href;
  history.replaceState(null, "", location.pathname);
  return link;
}
