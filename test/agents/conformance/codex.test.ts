import { askCodex } from "./ask-codex.ts";
import { layouts } from "./codex-layouts.ts";
import { describeConformance } from "./conformance.ts";

describeConformance("codex", { ask: askCodex, layouts, count: 60, fields: ["description", "source", "scope"] });
