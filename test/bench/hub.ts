import { Link } from "../../agent/host/link.ts";
import { becomeOwner, enrol, newSecret } from "../../agent/setup/enrol.ts";
import { startWorkerd } from "../../agent/setup/workerd.ts";
import { tempFolder } from "../support/files.ts";
import { builtFile } from "../support/slashwire.ts";

/** The built Worker on workerd, with one enrolled host that has yet to connect. */
export async function startHub(onEnd) {
  const secrets = { SIGNING_SECRET: newSecret(), OWNER_CODE: newSecret() };
  const options = { bundle: builtFile("worker.js"), folder: tempFolder(onEnd), secrets };
  let workerd = await startWorkerd({ ...options, port: 0 });
  onEnd(() => workerd.stop());
  const { url } = workerd;
  const enrolment = await becomeOwner({ url, token: secrets.OWNER_CODE }, { name: "desk" });

  return {
    url,
    enrolment,
    pair: async (name) => (await enrol({ url, token: enrolment.owner_token }, { role: "device", name })).token,
    stop: () => workerd.stop(),
    async start() {
      workerd = await startWorkerd({ ...options, port: Number(new URL(url).port) });
    },
    /** Runs the host's link in this process. */
    connect(responder) {
      const stop = new AbortController();
      onEnd(() => stop.abort());
      new Link({ url, token: enrolment.host_token }, { canRun: () => false, ...responder }).run(stop.signal);
    },
  };
}
