import { askPi } from "./ask-pi.ts";
import { describeConformance } from "./conformance.ts";
import { layouts } from "./pi-layouts.ts";

describeConformance("pi", { ask: askPi, layouts, count: 60, fields: ["description", "source", "scope"] });
