import type { Device, Host } from "../../shared/hub-routes.ts";
import { callHub } from "../host/hub-client.ts";
import { type JsonOption, print, table } from "./output.ts";
import { asOwner } from "./owner.ts";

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
