import { askGemini } from "./ask-gemini.ts";
import { describeConformance } from "./conformance.ts";
import { geminiLayouts } from "./gemini-layouts.ts";

describeConformance("gemini", { ask: askGemini, layouts: geminiLayouts, count: 30, fields: ["source"] });
