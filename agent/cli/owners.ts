// An owner's commands: pair, invite, status and revoke.
import { renderUnicodeCompact } from "uqr";
import type { Device, Host } from "../../shared/hub-routes.ts";
import { VERSION } from "../../shared/version.ts";
import { callHub } from "../host/hub-client.ts";
import { asOwner, enrolDevice, type Owner } from "../setup/enrol.ts";
import { canAsk, confirm } from "../system/ask.ts";
import { installedFrom } from "../system/installation.ts";
import { UserError } from "../system/user-error.ts";
import { type JsonOption, print, table } from "./output.ts";

interface PairOptions extends JsonOption {
  listOnly?: boolean;
  host?: string;
  token?: boolean;
  replace?: boolean;
}

const LOOPBACK_NOTE = "This relay is on loopback, which a phone cannot reach. For a phone, run `slashwire deploy`.";

export function pair(wanted: string | undefined, options: PairOptions): Promise<void> {
  return asOwner(async (owner) => {
    const name = await deviceName(owner, wanted, options);
    const device = { role: "device", name, list_only: options.listOnly, host: options.host } as const;
    if (options.token) {
      const { token, url } = await enrolDevice(owner, device);
      print(options, { token, url }, () => [`Base URL: ${url}`, `Bearer:   ${token}`]);
    } else {
      const { link, expires } = await callHub(owner, "invite", device);
      if (!options.json) process.stdout.write(qrCode(link));
      print(options, { link, expires }, () => [
        "",
        `Scan this, or open the link, on the device to pair as ${name}. It works once, for 10 minutes.`,
        link,
      ]);
    }
    if (owner.isLocal) console.error(LOOPBACK_NOTE);
  });
}

/** With no name wanted, one that signs no device out. A script that cannot be asked replaces, and is told so. */
async function deviceName(
  owner: Owner,
  wanted: string | undefined,
  { replace, token, json }: PairOptions,
): Promise<string> {
  const { devices, hosts, owners } = await callHub(owner, "members", {});
  if (wanted === undefined) {
    const taken = new Set([...devices, ...hosts, ...owners].map(({ name }) => name));
    let name = "phone";
    for (let number = 2; taken.has(name); number++) name = `phone-${number}`;
    return name;
  }
  if (replace || !devices.some(({ name }) => name === wanted)) return wanted;

  const warning = `A device is already paired as ${wanted}. It is signed out ${token ? "by this" : "when the new link is used"}.`;
  if (json || !canAsk())
    console.error(`${warning} To keep both, use another name; to say nothing of it, add --replace.`);
  else if (!(await confirm(`${warning} Replace it?`)))
    throw new UserError("Nothing was changed. To add a device, give another name, or none.");
  return wanted;
}

export function invite(name: string, options: JsonOption): Promise<void> {
  return asOwner(async (owner) => {
    const { link, expires } = await callHub(owner, "invite", { role: "host", name });
    const origin = installedFrom();
    const tarball = `slashwire-${VERSION}.tgz`;
    print(options, { link, expires }, () => [
      origin
        ? `Paste this on ${name} within 10 minutes:`
        : `Copy ${tarball} to ${name} (\`npm pack\` makes it in a checkout), and paste this there within 10 minutes:`,
      "",
      origin ? `  npm install --global --install-links '${origin}'` : `  npm install --global ./${tarball}`,
      `  slashwire setup '${link}'`,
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
