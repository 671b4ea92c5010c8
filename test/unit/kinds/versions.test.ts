import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { recordedState } from "../../../agent/panes/status.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";

test.each([
  ["codex", "@openai/codex", "script", "bin/codex.js"],
  ["gemini", "@google/gemini-cli", "script", "bundle/gemini.js"],
  ["pi", "@earendil-works/pi-coding-agent", "script", "dist/bundle/cli.js"],
  ["opencode", "opencode-ai", "executable", "bin/opencode.exe"],
  ["opencode", "opencode-linux-x64", "executable", "bin/opencode"],
])("%s has the version of %s, and of no other package", async (kind, name, role, program) => {
  const root = writeFiles(tempFolder(onTestFinished), {
    "own/package.json": { json: { name, version: "1.2.3" } },
    [`own/${program}`]: "",
    "other/package.json": { json: { name: `${kind}-notes`, version: "9.9.9" } },
    [`other/${program}`]: "",
  });
  async function versionIn(folder) {
    const process = { pid: 0, start: "0", executable: join(root, "node"), [role]: join(root, folder, program) };
    const launch = { cwd: root, args: [], env: { HOME: root } };
    const query = { kind, launch, process, title: "", screen: "" };
    return (await recordedState({ queue: "test" }, query, { withVersion: true })).version;
  }
  expect([await versionIn("own"), await versionIn("other")]).toEqual(["1.2.3", undefined]);
});
