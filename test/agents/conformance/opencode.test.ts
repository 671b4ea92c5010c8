import { askOpenCode } from "./ask-opencode.ts";
import { describeConformance } from "./conformance.ts";
import { layouts } from "./opencode-layouts.ts";

describeConformance("opencode", { ask: askOpenCode, layouts, count: 30, fields: ["source"] });
