import type { Machine } from "./multiplexer.ts";
import { hasProc, procReader } from "./process/proc.ts";
import { psReader } from "./process/ps.ts";

export function thisMachine({ env = process.env, processes }: Partial<Machine>): Machine {
  return { env, processes: processes ?? (hasProc() ? procReader : psReader(env)) };
}
