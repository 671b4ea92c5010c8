import { askOpenCode } from "./ask-opencode.ts";
import { describeConformance } from "./conformance.ts";
import { opencodeLayouts } from "./opencode-layouts.ts";

describeConformance("opencode", { ask: askOpenCode, layouts: opencodeLayouts, count: 30, fields: ["source"] });
