// OpenCode does not start if one of these fields is wrong, as many are in files written for Claude Code.
import { asFields, isFields } from "../../files/values.ts";
import {
  each,
  either,
  flag,
  listOf,
  mapOf,
  matching,
  object,
  oneOf,
  type Shape,
  type Shapes,
  text,
} from "../shapes.ts";

const action = oneOf("ask", "allow", "deny");
const permission = either(action, mapOf(either(action, mapOf(action))));
const tools = mapOf(flag);

export const AGENT: Shapes = {
  ...each(text, "description model variant"),
  ...each(flag, "disable hidden"),
  ...each(Number.isFinite, "temperature top_p"),
  ...each((steps) => Number.isInteger(steps) && Number(steps) > 0, "steps maxSteps"),
  color: matching(/^(?:#[\da-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$/),
  mode: oneOf("subagent", "primary", "all"),
  options: isFields,
  permission,
  tools,
};

const server = either(
  object({ type: oneOf("local"), command: listOf(text) }, "type", "command"),
  object({ type: oneOf("remote"), url: text }, "type", "url"),
  object({ enabled: flag }, "enabled"),
);
/** `servers` and `timeout` belong to a later format. */
const mcp: Shape = (value) => {
  const { servers: _, timeout: __, ...named } = asFields(value);
  return mapOf(server)(named);
};

export const CONFIG: Shapes = {
  agent: mapOf(object(AGENT)),
  instructions: listOf(text),
  mcp,
  permission,
  plugin: Array.isArray,
  share: oneOf("manual", "auto", "disabled"),
  tools,
};
