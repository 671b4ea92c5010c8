import type { Message } from "../notice.tsx";
import { PAIR_COMMAND } from "../wording.ts";

/** Its parts have fixed lengths, which tells its end from whatever follows it. */
const INVITATION = /^sw1\.[\w-]+\.invitation\.[\w-]{22}\.[\w-]{43}/;

const FOR_A_MACHINE: Message = {
  title: "That link is for a machine",
  advice: `It has not been used. On the machine, run \`slashwire join LINK\`. For this device, run ${PAIR_COMMAND}.`,
};

const NOT_A_LINK: Message = {
  title: "That is not a pairing link",
  advice: `Paste the whole link that ${PAIR_COMMAND} prints. It has \`#pair=\` in it.`,
};

export const INCOMPLETE: Message = {
  title: "That link is incomplete",
  advice: "Part of it is missing or mistyped. Copy all of it again.",
};

/** The invitation in a pairing link for this relay, or why there is none. */
export function invitationIn(text: string): string | Message {
  // Terminals and mail wrap a long link, and mail quotes each of its lines.
  const link = text.replace(/[\s>]|%20|%0A/g, "");
  const [, origin, purpose, rest = ""] = /(https?:\/\/[^/#]+)[^#]*#(pair|join|owner)=(.*)/i.exec(link) ?? [];
  if (!origin) return NOT_A_LINK;
  if (purpose !== "pair") return FOR_A_MACHINE;
  if (origin.toLowerCase() === location.origin) return INVITATION.exec(rest)?.[0] ?? INCOMPLETE;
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
