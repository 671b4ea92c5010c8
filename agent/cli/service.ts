import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { hostJob } from "../setup/service/job.ts";
import { launchd } from "../setup/service/launchd.ts";
import { systemd } from "../setup/service/systemd.ts";
import { requireEnrolment } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";
import { type JsonOption, print } from "./output.ts";

export function service(action: "install" | "uninstall", options: JsonOption): void {
  const manager = process.platform === "darwin" ? launchd : systemd;
  const file = manager.file();
  if (action === "install") requireEnrolment();

  // An install stops the old one too, so that it picks up a new version or a new token.
  const stopFailure = failureOf(manager.stop());
  if (action === "uninstall") {
    const stopped = stopFailure === undefined ? "The service is stopped." : `It may still be running: ${stopFailure}`;
    const lines = existsSync(file) ? [`Removed ${file}.`, stopped] : ["No service was installed."];
    rmSync(file, { force: true });
    print(options, { file, installed: false }, () => lines);
    return;
  }

  mkdirSync(dirname(file), { recursive: true });
  // A proxy's address may hold a password.
  writeFileAtomic.sync(file, manager.render(hostJob()), { mode: 0o600 });
  for (const command of manager.start()) {
    const failure = failureOf(command);
    if (failure === undefined) continue;
    throw new UserError(
      `Wrote ${file}, but \`${command.join(" ")}\` failed: ${failure}\nWithout a service manager, keep \`slashwire connect\` running.`,
    );
  }
  print(options, { file, installed: true }, () => [
    `The host agent now runs as a service: ${file}`,
    ...manager.notes(),
  ]);
}

function failureOf([program = "", ...args]: string[]): string | undefined {
  const { status, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 ? undefined : (error?.message ?? stderr.trim());
}
