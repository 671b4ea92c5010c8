import { askCopilot } from "./ask-copilot.ts";
import { describeConformance } from "./conformance.ts";
import { layouts } from "./copilot-layouts.ts";

describeConformance("copilot", { ask: askCopilot, layouts, count: 20, fields: ["description"] });
