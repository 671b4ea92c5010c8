// Questions for the user. They go to stderr, which leaves stdout to `--json`.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { UserError } from "./user-error.ts";

export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

export async function ask(question: string): Promise<string> {
  // The terminal's own line editing will do, and leaves Ctrl-C its usual meaning.
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${question} `);
  const [answer] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  lines.close();
  if (answer === undefined) throw new UserError("No answer was given.");
  return answer.trim();
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await ask(`${question} [y/N]`));
}
