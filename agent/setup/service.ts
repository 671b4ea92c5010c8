// Keeps the host agent running under systemd or launchd.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { html } from "hono/html";
import { requireEnrolment } from "../system/config.ts";
import { programPath } from "../system/installation.ts";
import { statePath, writePrivateFile } from "../system/state.ts";
import { UserError } from "../system/user-error.ts";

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
  /** Where its log is, and anything else worth knowing. */
  notes(): string[];
}

/** Writes the service's file, and starts it. */
export function installService(): { file: string; notes: string[] } {
  requireEnrolment();
  const manager = serviceManager();
  const file = manager.file();
  // A running one must restart, to pick up a new version or a new token.
  tryToRun(manager.stop());

  mkdirSync(dirname(file), { recursive: true });
  // A proxy's address may hold a password.
  writePrivateFile(file, manager.render(hostJob()));
  for (const command of manager.start()) {
    const failure = tryToRun(command);
    if (failure === undefined) continue;
    throw new UserError(
      `Wrote ${file}, but \`${command.join(" ")}\` failed: ${failure}\nWithout a service manager, keep \`slashwire connect\` running.`,
    );
  }
  return { file, notes: manager.notes() };
}

export function uninstallService(): { file: string; wasInstalled: boolean; stopFailure?: string } {
  const manager = serviceManager();
  const file = manager.file();
  const stopFailure = tryToRun(manager.stop());
  const wasInstalled = existsSync(file);
  rmSync(file, { force: true });
  return { file, wasInstalled, stopFailure };
}

const serviceManager = (): ServiceManager => (process.platform === "darwin" ? launchd : systemd);

/** Returns why the command failed, if it did. */
function tryToRun([program = "", ...args]: string[]): string | undefined {
  const { status, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  return status === 0 ? undefined : (error?.message ?? stderr.trim());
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
  notes: () => [
    "Its log: journalctl --user --unit slashwire",
    "To keep it running while you are logged out: loginctl enable-linger",
  ],
};

function systemctl(...args: string[]): string[] {
  return ["systemctl", "--user", ...args];
}

/** systemd reads C-style escapes in quotes, as JSON writes them, and gives `%` a meaning of its own. */
function systemdQuote(text: string): string {
  return JSON.stringify(text).replaceAll("%", "%%");
}

const LAUNCHD_LABEL = "slashwire.host";
const launchdLog = (): string => statePath("service.log");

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
  <key>StandardErrorPath</key><string>${launchdLog()}</string>
</dict>
</plist>
`.toString(),

  // Unlike `bootout`, `unload` waits for the job to end, so a start can follow at once.
  stop: () => ["launchctl", "unload", launchd.file()],
  start: () => [["launchctl", "load", "-w", launchd.file()]],
  notes: () => [`Its log: ${launchdLog()}`],
};
