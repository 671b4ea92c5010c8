import { ApiError } from "../../../shared/errors.ts";
import { MAX_BODY_BYTES } from "../../../shared/limits.ts";
import { countTokens, expand } from "../../../shared/slash/expand.ts";
import type { WorkspaceCommand } from "./discover.ts";
import { mentionFault } from "./mentions.ts";

/** Checked before expanding, since a template can repeat its arguments thousands of times. */
const MAX_FILLED_IN = 4 * MAX_BODY_BYTES;

/** The prompt that a workspace command stands for. */
export function promptOf({ name, body, repository }: WorkspaceCommand, args: string): string {
  const tokens = countTokens(body);
  if (tokens * args.length > MAX_FILLED_IN) {
    throw new ApiError("too_large", `/${name} would repeat these arguments ${tokens} times. Send shorter ones.`);
  }
  const text = tokens === 0 && args.trim() !== "" ? `${body}\n\n${args}` : expand(body, args);
  if (text.trim() === "") throw new ApiError("bad_request", `/${name} is empty without arguments. Send some.`);
  const fault = repository && mentionFault(text, repository, args);
  if (fault) throw new ApiError("unsafe_text", `/${name} was not sent: with these arguments, ${fault}.`);
  return text;
}
