import { callHub } from "../host/hub-client.ts";
import { type JsonOption, print } from "./output.ts";
import { asOwner } from "./owner.ts";

export async function revoke(name: string, options: JsonOption): Promise<void> {
  print(options, await asOwner((owner) => callHub(owner, "revoke", { name })), () => [`Revoked ${name}.`]);
}
