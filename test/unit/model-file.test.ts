import { expect, onTestFinished, test } from "vitest";
import { carrierFor } from "../../agent/kinds/claude/model.ts";
import { tempFolder } from "../support/files.ts";

test.for([
  ["Explain the parser", true],
  [`@\${HOME}/secret`, false],
  ["@$\u202a{HOME}/secret", false],
  ["\u202a/clear", false],
])("the prompt %j may go through a model's file: %s", ([text, mayGo]) => {
  const home = tempFolder(onTestFinished);
  const launch = { cwd: home, args: [], env: { HOME: home } };
  expect(carrierFor({ launch, model: "haiku", submission: { type: "prompt", text } }) !== undefined).toBe(mayGo);
});
