// An owner's commands: pair, invite, status and revoke.
import { renderUnicodeCompact } from "uqr";
import type { Device, Host } from "../../shared/hub-routes.ts";
import { VERSION } from "../../shared/version.ts";
import { callHub } from "../host/hub-client.ts";
import { asOwner, enrolDevice } from "../setup/enrol.ts";
import { type JsonOption, print, table } from "./output.ts";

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
      const { token, url } = await enrolDevice(owner, device);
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

export function invite(name: string, options: JsonOption): Promise<void> {
  return asOwner(async (owner) => {
    const { link, expires } = await callHub(owner, "invite", { role: "host", name });
    const tarball = `slashwire-${VERSION}.tgz`;
    print(options, { link, expires }, () => [
      `Copy ${tarball} to ${name} (\`npm pack\` makes it in a checkout), and paste this there within 10 minutes:`,
      "",
      `  npm install --global ./${tarball}`,
      `  slashwire join '${link}'`,
      "  slashwire service install",
      "",
      `Add --allow-run to the join line to let devices run commands on ${name}.`,
      ...(owner.isLocal
        ? ["This relay is on loopback, which no other machine can reach. `slashwire deploy` makes one that they can."]
        : []),
    ]);
  });
}

export function status(options: JsonOption): Promise<void> {
  return asOwner(async (owner) => {
    const members = await callHub(owner, "members", {});
    print(options, { url: owner.url, ...members }, () => [
      `Relay:  ${owner.url}`,
      `Owners: ${members.owners.map(({ name }) => name).join(", ")}`,
      "",
      ...table([["HOST", "STATE", "VERSION", "LAST SEEN"], ...members.hosts.map(hostRow)]),
      "",
      ...table([["DEVICE", "MAY", "ON"], ...members.devices.map(deviceRow)]),
    ]);
  });
}

export async function revoke(name: string, options: JsonOption): Promise<void> {
  print(options, await asOwner((owner) => callHub(owner, "revoke", { name })), () => [`Revoked ${name}.`]);
}

/** The blocks stand for the light modules, so a terminal is told to draw them white on black whatever its theme. */
function qrCode(text: string): string {
  const rows = renderUnicodeCompact(text, { border: 3 }).split("\n");
  return rows.map((row) => (process.stdout.isTTY ? `\x1b[97;40m${row}\x1b[0m\n` : `${row}\n`)).join("");
}

function hostRow({ name, online, can_run, version, last_seen }: Host): string[] {
  return [
    name,
    online ? `online, ${can_run ? "runs" : "lists only"}` : "offline",
    version ?? "-",
    last_seen ?? "never",
  ];
}

function deviceRow({ name, list_only, host }: Device): string[] {
  return [name, list_only ? "list" : "list and run", host ?? "every host"];
}
