// What lies behind a pane of the Herdr double: a script, or a real terminal.
import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";

/** Above any real pid, so that a scripted process is never taken for one on this machine. */
const FIRST_PID = 10_000_000;
const TMUX_KEYS = { esc: "Escape", backspace: "BSpace" };
/** Herdr prints cells that were never written in the style of the cell before. tmux does not say which those are. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches the sequences that end a style
const GAP = /((?:\x1b\[(?:0|39|49)m)+)( +)(?=\S)/g;

/** `pane.processes` is a list of `{pid?, name?, argv?, cwd?}`. By default it holds the labelled agent, or a shell. */
export function scriptedTerminal(pane, number) {
  const shell = FIRST_PID + number * 100;
  return {
    title: () => pane.title,
    read: (ansi) => (ansi ? (pane.screen ?? "") : stripVTControlCharacters(pane.screen ?? "")),
    send: (text, keys) => pane.onInput?.({ text, keys }),
    sendBytes: (bytes) => pane.onInput?.({ bytes }),
    processInfo() {
      const scripted = pane.processes ?? [pane.agent ? { argv: [pane.agent] } : { pid: shell, argv: ["sh"] }];
      const processes = scripted.map((each, index) => ({
        pid: shell + 1 + index,
        name: basename(each.argv?.[0] ?? ""),
        cwd: pane.cwd,
        ...each,
      }));
      return { shell_pid: shell, foreground_process_group_id: processes[0]?.pid, foreground_processes: processes };
    },
  };
}

export function tmuxBackedTerminal(tmuxPane) {
  return {
    title: () => tmuxPane.format("#{pane_title}"),
    read: (ansi) => tmuxPane.capture({ ansi }).replace(GAP, "$2$1").trimEnd().replaceAll("\n", "\r\n"),
    send(text, keys) {
      if (text) tmuxPane.type(text, { bracketed: true });
      for (const key of keys) tmuxPane.keys(TMUX_KEYS[key] ?? key.replace("ctrl+", "C-").replace("alt+", "M-"));
    },
    sendBytes: (bytes) => tmuxPane.type(bytes),
    processInfo() {
      const rows = execFileSync("ps", ["-Aww", "-o", "pid=,pgid=,tpgid=,args="], { encoding: "utf8" })
        .split("\n")
        .map((row) => row.trim().split(/\s+/))
        .map(([pid, group, foreground, ...argv]) => ({ pid: +pid, group: +group, foreground: +foreground, argv }));
      const group = rows.find(({ pid }) => pid === tmuxPane.pid)?.foreground;
      const members = rows.filter((row) => row.group === group);
      return {
        shell_pid: tmuxPane.pid,
        foreground_process_group_id: group,
        foreground_processes: members.map(({ pid, argv }) => ({ pid, name: basename(argv[0] ?? ""), argv })),
      };
    },
  };
}
