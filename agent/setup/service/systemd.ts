import { homedir } from "node:os";
import { join } from "node:path";
import type { ServiceManager } from "./manager.ts";

const UNIT = "slashwire.service";

export const systemd: ServiceManager = {
  file: () => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user", UNIT),

  render: ({ command, environment }) => `[Unit]
Description=slashwire host agent
StartLimitIntervalSec=0

[Service]
ExecStart=${command.map((word) => quote(word).replaceAll("$", "$$$$")).join(" ")}
${Object.entries(environment)
  .map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`)
  .join("\n")}
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`,

  stop: () => systemctl("disable", "--now", UNIT),
  start: () => [systemctl("daemon-reload"), systemctl("enable", "--now", UNIT)],
  notes: () => [
    "Its log: journalctl --user --unit slashwire",
    "To keep it running while you are logged out: loginctl enable-linger",
  ],
};

function systemctl(...args: string[]): string[] {
  return ["systemctl", "--user", ...args];
}

/** systemd reads C-style escapes in quotes, as JSON writes them, and gives `%` a meaning of its own. */
function quote(text: string): string {
  return JSON.stringify(text).replaceAll("%", "%%");
}
