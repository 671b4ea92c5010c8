import { askGemini } from "./ask-gemini.ts";
import { describeConformance } from "./conformance.ts";
import { layouts } from "./gemini-layouts.ts";

describeConformance("gemini", { ask: askGemini, layouts, count: 30, fields: ["description", "source", "scope"] });
