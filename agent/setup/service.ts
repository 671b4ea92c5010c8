// Keeps the host agent running under systemd or launchd.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { html } from "hono/html";
import { requireEnrolment } from "../system/config.ts";
import { programPath } from "../system/installation.ts";
import { statePath, writePrivateFile } from "../system/state.ts";
import { UserError } from "../system/user-error.ts";
import { serviceLogPath, stopBackgroundAgent } from "./host-agent.ts";

/** What a service manager must start. */
interface Job {
  command: string[];
  environment: Record<string, string>;
}

/** A system's way of keeping a user's program running. Commands are argument lists, run in order. */
interface ServiceManager {
  file(): string;
  render(job: Job): string;
  /** Fails harmlessly when the service is not there. */
  stop(): string[];
  start(): string[][];
  /** `loaded` is known to the manager, but has no process. */
  state(): "running" | "loaded" | "absent";
  log(): string;
  notes: string[];
}

const LOOK_EVERY_MS = 500;
/** Both managers call a job started as soon as they have forked it, so it must be seen to stay up. */
const STEADY_LOOKS = 3;
/** Longer than the 20 s that launchd gives a job to end. */
const STOP_LOOKS = 50;
const START_LOOKS = 10;

/** There is no service manager here, or it would not take the job. */
export class ServiceRefused extends UserError {}

/** Writes the service's file, starts it, and sees that it runs. */
export async function installService(): Promise<{ file: string; notes: string[] }> {
  requireEnrolment();
  const manager = serviceManager();
  const file = manager.file();
  // A running one must restart, to pick up a new version or a new token.
  await stopService(manager);

  mkdirSync(dirname(file), { recursive: true });
  // A proxy's address may hold a password.
  writePrivateFile(file, manager.render(hostJob()));
  for (const command of manager.start()) {
    const { failure } = tryToRun(command);
    if (failure === undefined) continue;
    throw new ServiceRefused(
      `Wrote ${file}, but \`${command.join(" ")}\` failed: ${failure}\nWithout a service manager, run \`slashwire connect --background\`.`,
    );
  }
  if (!(await staysUp(manager))) {
    throw new UserError(`Installed ${file}, but the host agent does not stay up. Its log says why: ${manager.log()}`);
  }
  stopBackgroundAgent();
  return { file, notes: [`Its log: ${manager.log()}`, ...manager.notes] };
}

export async function uninstallService(): Promise<{ file: string; wasInstalled: boolean; wasInBackground: boolean }> {
  const manager = serviceManager();
  const file = manager.file();
  await stopService(manager);
  const wasInstalled = existsSync(file);
  rmSync(file, { force: true });
  return { file, wasInstalled, wasInBackground: stopBackgroundAgent() };
}

export function isServiceRunning(): boolean {
  const manager = serviceManager();
  return existsSync(manager.file()) && manager.state() === "running";
}

/** `launchctl bootout` returns while the job is still ending, and a `bootstrap` fails until it has. */
async function stopService(manager: ServiceManager): Promise<void> {
  const { failure } = tryToRun(manager.stop());
  for (let look = 1; manager.state() !== "absent"; look++) {
    if (look === STOP_LOOKS)
      throw new UserError(`\`${manager.stop().join(" ")}\` did not stop the service. ${failure ?? ""}`);
    await sleep(LOOK_EVERY_MS);
  }
}

async function staysUp(manager: ServiceManager): Promise<boolean> {
  let inARow = 0;
  for (let look = 0; look < START_LOOKS && inARow < STEADY_LOOKS; look++) {
    await sleep(LOOK_EVERY_MS);
    inARow = manager.state() === "running" ? inARow + 1 : 0;
  }
  return inARow === STEADY_LOOKS;
}

const serviceManager = (): ServiceManager => (process.platform === "darwin" ? launchd : systemd);

function tryToRun([program = "", ...args]: string[]): { output: string; failure?: string } {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  return { output: stdout ?? "", failure: status === 0 ? undefined : (error?.message ?? stderr.trim()) };
}

/** What a login shell sets and a service manager does not: where sockets are, and the way out to the relay. */
const SHELL_VARIABLES =
  /^(XDG_CONFIG_HOME|HERDR_SOCKET_PATH|TMUX_TMPDIR|NODE_EXTRA_CA_CERTS|(HTTPS|ALL|NO)_PROXY|(https|all|no)_proxy)$/;

/** The host agent, with all that it needs to find Node, tmux and Herdr without a login shell. */
function hostJob(): Job {
  const fromShell = Object.entries(process.env).flatMap(([name, value]) =>
    value && SHELL_VARIABLES.test(name) ? [[name, value]] : [],
  );
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  // Homebrew deletes the versioned folder on an upgrade, and keeps a link under opt/.
  const node = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return {
    command: [node, programPath(), "connect", "--supervised"],
    environment: {
      PATH: [...new Set(folders)].join(delimiter),
      SLASHWIRE_HOME: statePath(),
      ...Object.fromEntries(fromShell),
    },
  };
}

const SYSTEMD_UNIT = "slashwire.service";

const systemd: ServiceManager = {
  file: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user", SYSTEMD_UNIT),

  render: ({ command, environment }) => `[Unit]
Description=slashwire host agent
StartLimitIntervalSec=0

[Service]
ExecStart=${command.map((word) => systemdQuote(word).replaceAll("$", "$$$$")).join(" ")}
${Object.entries(environment)
  .map(([name, value]) => `Environment=${systemdQuote(`${name}=${value}`)}`)
  .join("\n")}
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`,

  stop: () => systemctl("disable", "--now", SYSTEMD_UNIT),
  start: () => [systemctl("daemon-reload"), systemctl("enable", "--now", SYSTEMD_UNIT)],
  state() {
    const state = tryToRun(systemctl("is-active", SYSTEMD_UNIT)).output.trim();
    if (state === "active") return "running";
    return state.endsWith("activating") ? "loaded" : "absent";
  },
  log: () => "journalctl --user --unit slashwire",
  notes: ["To keep it running while you are logged out: loginctl enable-linger"],
};

function systemctl(...args: string[]): string[] {
  return ["systemctl", "--user", ...args];
}

/** systemd reads C-style escapes in quotes, as JSON writes them, and gives `%` a meaning of its own. */
function systemdQuote(text: string): string {
  return JSON.stringify(text).replaceAll("%", "%%");
}

const LAUNCHD_LABEL = "slashwire.host";
const launchdDomain = (): string => `gui/${process.getuid?.()}`;
const launchdTarget = (): string => `${launchdDomain()}/${LAUNCHD_LABEL}`;

const launchd: ServiceManager = {
  file: () => join(homedir(), "Library/LaunchAgents", `${LAUNCHD_LABEL}.plist`),

  // XML escapes the same characters as HTML.
  render: ({ command, environment }) =>
    html`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LAUNCHD_LABEL}</string>
  <key>ProgramArguments</key>
  <array>${command.map((word) => html`\n    <string>${word}</string>`)}
  </array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(environment).map(([name, value]) => html`\n    <key>${name}</key><string>${value}</string>`)}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key><string>${serviceLogPath()}</string>
</dict>
</plist>
`.toString(),

  // The older `load` and `unload` exit with 0 even when they fail.
  stop: () => ["launchctl", "bootout", launchdTarget()],
  start: () => [
    ["launchctl", "enable", launchdTarget()],
    ["launchctl", "bootstrap", launchdDomain(), launchd.file()],
  ],
  state() {
    const { output, failure } = tryToRun(["launchctl", "print", launchdTarget()]);
    if (failure !== undefined) return "absent";
    return /^\s*pid = \d+/m.test(output) ? "running" : "loaded";
  },
  log: serviceLogPath,
  notes: ["macOS may keep it out of Documents, Desktop and Downloads. `slashwire doctor` says so if it does."],
};
