import type { Finding } from "../doctor/finding.ts";
import { checkListers } from "../doctor/listers.ts";
import { checkPaneSources } from "../doctor/multiplexers.ts";
import { checkRelay } from "../doctor/relay.ts";
import { checkFile } from "../doctor/state.ts";
import { configPath, readConfig } from "../state/config.ts";
import { localStatePath, readLocalState } from "../state/local.ts";
import { type JsonOption, print } from "./output.ts";
import { skippedLines } from "./skipped.ts";

export async function doctor(options: JsonOption): Promise<void> {
  const config = checkFile(configPath(), readConfig);
  const local = checkFile(localStatePath(), readLocalState);
  const findings = [
    ...config.findings,
    ...local.findings,
    ...(config.content ? await checkRelay(config.content.relay, local.content?.relay) : []),
    ...(await checkPaneSources()),
    ...(await checkListers(config.content)),
  ];
  const healthy = findings.every(({ state }) => state !== "fail");
  print(options, { healthy, findings }, () => findings.flatMap(describe));
  if (!healthy) process.exitCode = 1;
}

function describe({ state, subject, detail, fix, skipped = [] }: Finding): string[] {
  const more = [...(fix ? [fix] : []), ...skippedLines(skipped)];
  return [`${state.padEnd(6)}${subject}: ${detail}`, ...more.map((line) => `      ${line}`)];
}
