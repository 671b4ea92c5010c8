import { VERSION } from "../../shared/version.ts";
import { callHub } from "../host/hub-client.ts";
import { type JsonOption, print } from "./output.ts";
import { asOwner } from "./owner.ts";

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
