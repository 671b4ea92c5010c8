// OpenCode does not start if one of these fields is wrong, as many are in files written for Claude Code.
import * as z from "zod/mini";
import { asFields } from "../../files/values.ts";
import { anyList, anyObject, each, type FieldSchemas, fieldCheck, mapOf, matching, optionalFields } from "../schema.ts";

export const wrongAgentField = fieldCheck(agentFields);

export const wrongConfigField = fieldCheck(() => ({
  ...toolFields(),
  agent: z.lazy(() => mapOf(optionalFields(agentFields()))),
  instructions: z.array(z.string()),
  mcp: z.lazy(mcpServers),
  plugin: anyList(),
  share: z.enum(["manual", "auto", "disabled"]),
}));

function agentFields(): FieldSchemas {
  return {
    ...toolFields(),
    ...each(z.string(), "description model variant"),
    ...each(z.boolean(), "disable hidden"),
    ...each(z.number(), "temperature top_p"),
    ...each(z.int().check(z.positive()), "steps maxSteps"),
    color: matching(/^(?:#[\da-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$/),
    mode: z.enum(["subagent", "primary", "all"]),
    options: anyObject(),
  };
}

function toolFields(): FieldSchemas {
  const action = z.enum(["ask", "allow", "deny"]);
  return { permission: z.union([action, mapOf(z.union([action, mapOf(action)]))]), tools: mapOf(z.boolean()) };
}

function mcpServers(): z.ZodMiniType {
  const server = z.union([
    z.object({ type: z.literal("local"), command: z.array(z.string()) }),
    z.object({ type: z.literal("remote"), url: z.string() }),
    z.object({ enabled: z.boolean() }),
  ]);
  // These two belong to a later format.
  const named = z.catchall(z.object(each(z.optional(z.unknown()), "servers timeout")), server);
  return z.pipe(z.transform(asFields), named);
}
