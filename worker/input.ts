import type { Context } from "hono";
import type { InputOf, Route } from "../shared/routes.ts";
import { parseInput, parseJson } from "../shared/validate.ts";

/** A request's input, not yet looked at: the hub judges the caller first. */
export interface RawInput {
  fields: Record<string, string | undefined>;
  body?: string;
}

export async function collectInput(c: Context, route: Route): Promise<RawInput> {
  const { relayTo: _, ...params } = c.req.param();
  if (route.method === "POST") return { fields: params, body: await c.req.text() };
  return { fields: { ...c.req.query(), ...params } };
}

export function readInput<R extends Route>(route: R, { fields, body }: RawInput): InputOf<R> {
  return parseInput<R["input"]>(route.input, body ? { ...parseJson(body, "body"), ...fields } : fields);
}
