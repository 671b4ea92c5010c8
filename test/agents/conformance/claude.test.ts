import { askClaude } from "./ask-claude.ts";
import { layouts } from "./claude-layouts.ts";
import { describeConformance } from "./conformance.ts";

describeConformance("claude", {
  ask: askClaude,
  layouts,
  count: 220,
  fields: ["description", "argument_hint", "aliases", "source", "scope"],
});
