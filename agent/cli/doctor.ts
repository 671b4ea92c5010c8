import type { Finding } from "../setup/doctor/finding.ts";
import { checkListers } from "../setup/doctor/listers.ts";
import { checkPaneSources } from "../setup/doctor/multiplexers.ts";
import { checkRelay } from "../setup/doctor/relay.ts";
import { checkFile } from "../setup/doctor/state.ts";
import { configPath, localStatePath, readConfig, readLocalState } from "../system/config.ts";
import { type JsonOption, print, skippedLines } from "./output.ts";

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
