import { enrol } from "../../agent/link/enrol.ts";
import { becomeOwner } from "../../agent/link/ownership.ts";
import { newSecret } from "../../agent/link/secret.ts";
import { startWorkerd } from "../../agent/local/workerd.ts";
import { tempFolder } from "../support/files.ts";
import { builtFile } from "../support/slashwire.ts";

/** The built Worker on workerd, with one enrolled host that has yet to connect. */
export async function startHub(onEnd) {
  const secrets = { SIGNING_SECRET: newSecret(), OWNER_CODE: newSecret() };
  const { url, stop } = await startWorkerd({
    bundle: builtFile("worker.js"),
    folder: tempFolder(onEnd),
    port: 0,
    secrets,
  });
  onEnd(stop);
  const enrolment = await becomeOwner({ url, token: secrets.OWNER_CODE }, { name: "desk" });
  const pair = async (name) => (await enrol({ url, token: enrolment.owner_token }, { role: "device", name })).token;
  return { url, enrolment, pair };
}
