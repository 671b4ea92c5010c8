import { readLocalState, updateConfig, writeLocalState } from "../system/config.ts";
import { type JsonOption, print } from "./output.ts";

export function allowRun(allow_run: boolean, options: JsonOption): void {
  updateConfig({ allow_run });
  const local = readLocalState();
  if (local) writeLocalState({ ...local, allow_run });
  print(options, { allow_run }, () => [
    allow_run ? "Devices may now run commands on this machine." : "This machine now only lists.",
  ]);
}
