import { renderUnicodeCompact } from "uqr";
import { callHub } from "../host/hub-client.ts";
import { enrol } from "../setup/enrol.ts";
import { type JsonOption, print } from "./output.ts";
import { asOwner } from "./owner.ts";

interface PairOptions extends JsonOption {
  listOnly?: boolean;
  host?: string;
  token?: boolean;
}

const LOOPBACK_NOTE = "This relay is on loopback, which a phone cannot reach. For a phone, run `slashwire deploy`.";

export function pair(name: string, options: PairOptions): Promise<void> {
  const device = { role: "device", name, list_only: options.listOnly, host: options.host } as const;
  return asOwner(async (owner) => {
    if (options.token) {
      const host = options.host ?? owner.host;
      const { hosts } = await callHub(owner, "members", {});
      const { token } = await enrol(owner, device);
      const url = hosts.some(({ name }) => name === host) ? `${owner.url}/hosts/${host}` : owner.url;
      print(options, { token, url }, () => [`Base URL: ${url}`, `Bearer:   ${token}`]);
    } else {
      const { link, expires } = await callHub(owner, "invite", device);
      if (!options.json) process.stdout.write(qrCode(link));
      print(options, { link, expires }, () => [
        "",
        `Scan this with ${name}, or open the link there. It works once, for 10 minutes.`,
        link,
      ]);
    }
    if (owner.isLocal) console.error(LOOPBACK_NOTE);
  });
}

/** The blocks stand for the light modules, so a terminal is told to draw them white on black whatever its theme. */
function qrCode(text: string): string {
  const rows = renderUnicodeCompact(text, { border: 3 }).split("\n");
  return rows.map((row) => (process.stdout.isTTY ? `\x1b[97;40m${row}\x1b[0m\n` : `${row}\n`)).join("");
}
