// Which hosts a device reaches.
import { ApiError } from "../../shared/errors.ts";
import type { Directory, Member } from "./directory.ts";

export function reachableHosts(directory: Directory, device: Member): Member[] {
  if (device.host === null) return directory.members("host");
  const host = directory.named("host", device.host);
  return host ? [host] : [];
}

export function namedHost(directory: Directory, name: string): Member {
  const host = directory.named("host", name);
  if (!host) throw new ApiError("host_not_found", `No host is named ${name}. \`slashwire status\` lists them.`);
  return host;
}

/** Without a name, the only host within reach, online or not: pane ids repeat across machines, so guessing is unsafe. */
export function pickHost(directory: Directory, device: Member, name: string | undefined): Member {
  if (name !== undefined) {
    if (device.host !== null && device.host !== name)
      throw new ApiError("wrong_host", `This token reaches only ${device.host}.`);
    return namedHost(directory, name);
  }
  const hosts = reachableHosts(directory, device);
  if (hosts.length > 1) {
    const names = hosts.map((host) => host.name);
    throw new ApiError("host_required", `Put /hosts/<name> before the path, with one of: ${names.join(", ")}.`, {
      hosts: names,
    });
  }
  if (!hosts[0]) throw new ApiError("host_offline", "This token reaches no host. Add one with `slashwire invite`.");
  return hosts[0];
}
