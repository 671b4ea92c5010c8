import { checkMultiplexers, type MultiplexerState } from "../panes/check.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";

export async function checkPaneSources(): Promise<Finding[]> {
  const states = await checkMultiplexers();
  if (states.some(({ installed, problems }) => installed || problems.length > 0)) return states.flatMap(describe);
  const names = states.map(({ name }) => name).join(" or ");
  return [warn("panes", `Found no ${names}, so there are no panes.`, "Install one, and start your agent inside it.")];
}

function describe({ name, installed, version, running, problems }: MultiplexerState): Finding[] {
  if (problems.length > 0) return problems.map(({ problem, fix }) => fail(name, problem, fix));
  if (!installed) return [ok(name, "Not installed.")];
  const sessions = running.map(({ session }) => session).join(", ") || "none";
  return [ok(name, `Version ${version ?? running[0]?.version}. Running sessions: ${sessions}.`)];
}
