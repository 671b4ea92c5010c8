// The stand-in agent's process. It appends what happens to the file $RECORD, one JSON object a line.
import { appendFileSync } from "node:fs";
import { emitKeypressEvents } from "node:readline";
import { standInScreen, TITLE } from "./stand-in-screen.ts";

const KEY_NAMES = { return: "enter", escape: "esc", space: " " };

const record = (event) => appendFileSync(process.env.RECORD, `${JSON.stringify(event)}\n`);
const screen = standInScreen(record, () => process.stdout.columns);
// Rows are overwritten, not cleared first, so a capture never sees an empty screen.
const draw = () => process.stdout.write(`\x1b[H${screen.draw().replace(/(?<!─)\n/g, "\x1b[K\n")}\x1b[J`);
let pasted: string | undefined;

process.stdin.setRawMode(true);
process.stdin.on("data", (bytes) => record({ received: bytes.length }));
emitKeypressEvents(process.stdin, { escapeCodeTimeout: 50 });
process.stdin.on("keypress", (_, { name, sequence }) => {
  if (name === "paste-start") pasted = "";
  else if (name === "paste-end") {
    screen.paste(pasted);
    pasted = undefined;
  } else if (pasted !== undefined) pasted += sequence;
  else screen.press(KEY_NAMES[name] ?? (/^[ -~]$/.test(sequence) || !name ? sequence : name));
  if (pasted === undefined) draw();
});
process.stdout.on("resize", draw);
process.on("SIGUSR2", () => {
  screen.ask();
  draw();
});

process.stdout.write(`\x1b[?2004h\x1b[?25l\x1b]0;${TITLE}\x07`);
record({ pid: process.pid });
draw();
