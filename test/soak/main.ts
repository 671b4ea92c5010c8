// Runs each scenario in a process of its own, so that a hang or a full heap is a failure with a name.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import build from "../support/build.ts";
import { tempFolder } from "../support/files.ts";
import { HEAP_LIMIT } from "./scenario.ts";

const SCENARIOS = ["faults", "listeners", "crowd", "fuzz", "trees", "encodings"];
const HUNG_AFTER_MS = 20 * 60_000;
const USAGE = `Usage: npm run soak -- [--short] [--seed N] [${SCENARIOS.join("|")}]...`;

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      options: { short: { type: "boolean", default: false }, seed: { type: "string", default: "1" } },
      allowPositionals: true,
    });
    const unknown = positionals.find((name) => !SCENARIOS.includes(name));
    if (unknown) throw new Error(`There is no scenario named ${unknown}.`);
    if (!/^\d{1,9}$/.test(values.seed)) throw new Error("--seed takes a whole number of up to nine digits.");
    return { short: values.short, seed: Number(values.seed), names: positionals.length > 0 ? positionals : SCENARIOS };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

/** Resolves to whether it passed. */
async function runScenario(name, options) {
  const root = tempFolder((remove) => process.once("exit", remove));
  const startedAt = performance.now();
  const child = spawn(process.execPath, [HEAP_LIMIT, join(import.meta.dirname, `${name}.ts`)], {
    env: { ...process.env, SLASHWIRE_HOME: join(root, "state"), SLASHWIRE_SOAK: JSON.stringify({ ...options, root }) },
    stdio: ["ignore", "pipe", "pipe"],
    // It leads a process group, so that its hosts end with it however it ends.
    detached: true,
  });
  function endGroup() {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {
      // All of them have ended.
    }
  }
  process.prependOnceListener("exit", endGroup);
  const watchdog = setTimeout(endGroup, HUNG_AFTER_MS);
  const [summary, log, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  clearTimeout(watchdog);
  process.off("exit", endGroup);
  endGroup();

  const seconds = `${Math.round((performance.now() - startedAt) / 1000)} s`;
  const report = summary.trim() || `ended with ${signal ?? `code ${code}`}:\n${log.slice(-3_000)}`;
  console.log(`${code === 0 ? "ok  " : "FAIL"} ${name.padEnd(9)} ${seconds.padStart(5)}  ${report}`);
  return code === 0;
}

const { names, ...options } = readArguments();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));
process.setMaxListeners(0);
build();
for (const name of names) {
  if (!(await runScenario(name, options))) process.exitCode = 1;
}
