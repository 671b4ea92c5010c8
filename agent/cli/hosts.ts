// The commands that set a host up and check it: deploy, join, service, allow-run and doctor.
import { checkDeploy, deployRelay } from "../setup/deploy.ts";
import type { Finding } from "../setup/doctor/finding.ts";
import { type Joined, joinRelay } from "../setup/join.ts";
import { installService, uninstallService } from "../setup/service.ts";
import { allowRunning, forbidRunning } from "../system/config.ts";
import { describeOffMarker } from "../system/off-marker.ts";
import { type JsonOption, print, printable, skippedLines } from "./output.ts";

interface JoinOptions extends JsonOption {
  allowRun?: boolean;
}

interface DeployOptions extends JoinOptions {
  name?: string;
  dryRun?: boolean;
}

export async function deploy(options: DeployOptions): Promise<void> {
  if (options.dryRun) {
    await checkDeploy(options.name);
    print(options, { dry_run: true }, () => ["The Worker is ready to deploy. Nothing was changed."]);
  } else {
    const joined = await deployRelay(options.name, options.allowRun === true);
    printJoined(joined, options, ["slashwire service install", "slashwire pair"]);
  }
}

export async function join(link: string, options: JoinOptions): Promise<void> {
  printJoined(await joinRelay(link, options.allowRun === true), options, ["slashwire service install"]);
}

export async function service(action: "install" | "uninstall", options: JsonOption): Promise<void> {
  if (action === "install") {
    const { file, notes } = await installService();
    print(options, { file, installed: true }, () => [`The host agent now runs as a service: ${file}`, ...notes]);
  } else {
    const { file, wasInstalled, wasInBackground } = await uninstallService();
    print(options, { file, installed: false }, () => [
      wasInstalled ? `Stopped the service, and removed ${file}.` : "No service was installed.",
      ...(wasInBackground ? ["The host agent in the background was told to stop."] : []),
    ]);
  }
}

export function allowRun(setting: "on" | "off", options: JsonOption): void {
  if (setting === "on") {
    allowRunning();
    print(options, { allow_run: true }, () => ["Devices may now run commands on this machine."]);
  } else {
    const unsaved = forbidRunning();
    print(options, { allow_run: false, marker: unsaved?.marker.path }, () => ["This machine now only lists."]);
    if (!unsaved) return;
    const advice = "Fix that, and run `slashwire allow-run off` again to save the setting.";
    console.error([describeOffMarker(unsaved.marker), printable(unsaved.reason), advice].join("\n"));
  }
}

export async function doctor(options: JsonOption): Promise<void> {
  // It loads every kind and the MCP client, which the other commands here do without.
  const { examine } = await import("../setup/doctor/index.ts");
  const findings = await examine();
  const healthy = findings.every(({ state }) => state !== "fail");
  print(options, { healthy, findings }, () => findings.flatMap(findingLines));
  if (!healthy) process.exitCode = 1;
}

function printJoined({ left, ...host }: Joined, options: JsonOption, nextSteps: string[]): void {
  print(options, host, () => [
    ...(left ? [`This machine has left ${left}, and forgotten its tokens there.`] : []),
    `This machine is the host ${host.name} at ${host.url}.`,
    host.allow_run
      ? "Devices may run commands here."
      : "It only lists. To let devices run commands here: slashwire allow-run on",
    "",
    "Next:",
    ...nextSteps.map((step) => `  ${step}`),
  ]);
}

function findingLines({ state, subject, detail, fix, skipped = [] }: Finding): string[] {
  const more = [...(fix ? [fix] : []), ...skippedLines(skipped)];
  return [`${state.padEnd(6)}${subject}: ${detail}`, ...more.map((line) => `      ${line}`)];
}
