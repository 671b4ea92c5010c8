import { en } from "zod/locales";
import * as z from "zod/mini";
import { ApiError } from "./errors.ts";

z.config(en());

/** Names the first key at fault, as in `limit: Too big`. */
export function describeIssue({ issues: [issue] }: z.core.$ZodError): string {
  return issue?.path.length ? `${issue.path.join(".")}: ${issue.message}` : `${issue?.message}`;
}

export function parseInput<S extends z.ZodMiniType>(schema: S, input: unknown): z.infer<S> {
  const result = z.safeParse(schema, input);
  if (!result.success) throw new ApiError("bad_request", describeIssue(result.error));
  return result.data;
}

/** Reads a JSON object. The refusal names `what` and quotes none of the text. */
export function parseJson(text: string, what: string): Record<string, unknown> {
  try {
    const value = JSON.parse(text);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {}
  throw new ApiError("bad_request", `The ${what} must be a JSON object.`);
}
