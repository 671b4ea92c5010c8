import { type Access, Unreachable } from "../host/hub-client.ts";
import { readConfig, readLocalState } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";

export interface Owner extends Access {
  /** This machine's name as a host. */
  host: string;
  /** The relay is `slashwire local`, which only this machine can reach. */
  isLocal: boolean;
}

/** Acts as the owner of this machine's deployment or, without one, of the running `slashwire local`. */
export async function asOwner<T>(act: (owner: Owner) => Promise<T>): Promise<T> {
  const deployment = readConfig().relay;
  const relay = deployment?.owner_token ? deployment : readLocalState()?.relay;
  const notOwner = deployment
    ? "This machine is a host but no owner. Run this on the machine that deployed, or `slashwire deploy` here."
    : "This machine owns no running relay. Run `slashwire deploy`, or start `slashwire local` first.";
  if (!relay?.owner_token) throw new UserError(notOwner);

  const isLocal = relay !== deployment;
  try {
    return await act({ url: relay.url, token: relay.owner_token, host: relay.name, isLocal });
  } catch (error) {
    throw isLocal && error instanceof Unreachable ? new UserError(notOwner) : error;
  }
}
