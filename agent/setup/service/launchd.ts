import { homedir } from "node:os";
import { join } from "node:path";
import { html } from "hono/html";
import { statePath } from "../../system/state.ts";
import type { ServiceManager } from "./manager.ts";

const LABEL = "slashwire.host";
const logFile = (): string => statePath("service.log");

export const launchd: ServiceManager = {
  file: () => join(homedir(), "Library/LaunchAgents", `${LABEL}.plist`),

  // XML escapes the same characters as HTML.
  render: ({ command, environment }) =>
    html`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LABEL}</string>
  <key>ProgramArguments</key>
  <array>${command.map((word) => html`\n    <string>${word}</string>`)}
  </array>
  <key>EnvironmentVariables</key>
  <dict>${Object.entries(environment).map(([name, value]) => html`\n    <key>${name}</key><string>${value}</string>`)}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key><string>${logFile()}</string>
</dict>
</plist>
`.toString(),

  // Unlike `bootout`, `unload` waits for the job to end, so a start can follow at once.
  stop: () => ["launchctl", "unload", launchd.file()],
  start: () => [["launchctl", "load", "-w", launchd.file()]],
  notes: () => [`Its log: ${logFile()}`],
};
