// What does not work after a slash is offered by the runner alone.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { paneSurface } from "../../../agent/commands/native.ts";
import { writeFiles } from "../../support/files.ts";
import { listNative, listRunner } from "../../support/listing.ts";
import { lay, skill, toml } from "./layout.ts";

const HOST = { allow_run: true, command_folders: [], mcp_servers: {} };

/** Each file's entry as it would be typed, with `*` if it needs a reload. */
async function surfaces(kind, launch) {
  const typed = ({ entries }) =>
    entries
      .filter(({ path }) => path)
      .map(({ trigger = "/", name, needs_reload }) => trigger + name + (needs_reload ? "*" : ""))
      .sort();
  return { pane: typed(paneSurface(listNative(kind, launch))), runner: typed(await listRunner(kind, launch, HOST)) };
}

/** The launch of an agent that started after `before` was written, and before `after` was. */
async function startedBetween(before, after) {
  const { root, launch } = lay({ files: before });
  // The file system's clock, which is coarser than Date's.
  const now = () => {
    writeFileSync(join(root, "clock"), "tick");
    return statSync(join(root, "clock")).ctimeMs;
  };
  const startedAt = now();
  await vi.waitUntil(() => now() > startedAt, { interval: 2 });
  writeFiles(root, after);
  return { ...launch, startedAt };
}

test("Codex's skills are the runner's, and one that is added needs no reload", async () => {
  const launch = await startedBetween(
    { "home/.agents/skills/old/SKILL.md": skill("old") },
    { "home/.agents/skills/fresh/SKILL.md": skill("fresh") },
  );
  expect(await surfaces("codex", launch)).toEqual({ pane: [], runner: ["$fresh", "$old"] });
});

test("a Codex skill leaves the built-in of its name on the pane", () => {
  const { launch } = lay({ files: { "home/.agents/skills/review/SKILL.md": skill("review") } });
  const reviews = paneSurface(listNative("codex", launch)).entries.filter(({ name }) => name === "review");
  expect(reviews).toMatchObject([{ source: "builtin" }]);
});

describe.each([
  { kind: "opencode", command: (name) => ({ [`home/.config/opencode/commands/${name}.md`]: "Do it." }), prefix: "" },
  { kind: "gemini", command: (name) => ({ [`home/.gemini/commands/${name}.toml`]: toml }), prefix: "" },
  { kind: "pi", command: (name) => ({ [`home/.pi/agent/prompts/${name}.md`]: "Do it." }), prefix: "skill:" },
])("$kind reads its files only at start", ({ kind, command, prefix }) => {
  const fresh = { ...command("fresh"), "home/.agents/skills/tool/SKILL.md": skill("tool") };

  test("so a newer file needs a reload", async () => {
    const launch = await startedBetween(command("old"), fresh);
    expect(await surfaces(kind, launch)).toEqual({ pane: ["/old"], runner: ["/fresh*", "/old", `/${prefix}tool*`] });
    expect(paneSurface(listNative(kind, launch)).skipped).toContainEqual(
      expect.objectContaining({ path: expect.stringContaining("fresh"), detail: "it is newer than the running agent" }),
    );
  });

  test("but an edited one does not", async () => {
    const launch = await startedBetween(command("old"), command("old"));
    expect(await surfaces(kind, launch)).toEqual({ pane: ["/old"], runner: ["/old"] });
  });

  test("and with no agent running, nothing does", async () => {
    const all = ["/fresh", `/${prefix}tool`];
    expect(await surfaces(kind, lay({ files: fresh }).launch)).toEqual({ pane: all, runner: all });
  });
});

test("until pi reloads, a name keeps meaning the file that it started with", async () => {
  const launch = await startedBetween(
    { "home/.pi/agent/prompts/ship.md": "Mine", "home/.pi/agent/trust.json": { json: { "{root}": true } } },
    { "project/.pi/prompts/ship.md": "Ours" },
  );
  expect(listNative("pi", launch).entries.filter(({ path }) => path)).toMatchObject([{ description: "Mine" }]);
});

test("until Gemini reloads, a new namesake has renamed nothing", async () => {
  const launch = await startedBetween(
    {
      "home/.gemini/commands/ship.toml": toml,
      "home/.gemini/trustedFolders.json": { json: { "{root}": "TRUST_FOLDER" } },
    },
    { "project/.gemini/commands/ship.toml": toml },
  );
  expect(await surfaces("gemini", launch)).toEqual({
    pane: ["/ship"],
    runner: ["/ship", "/user.ship*", "/workspace.ship*"],
  });
});

test("a fault that would stop OpenCode from starting costs a running one nothing else", async () => {
  const launch = await startedBetween(
    { "project/.opencode/commands/old.md": "Do it." },
    { "project/opencode.json": "{" },
  );
  expect((await surfaces("opencode", launch)).pane).toEqual(["/old"]);
  expect((await surfaces("opencode", { ...launch, startedAt: undefined })).pane).toEqual([]);
});

test("an old skill that only a new config leads OpenCode to needs a reload", async () => {
  const launch = await startedBetween(
    { "shelf/old/SKILL.md": skill("old") },
    { "project/opencode.json": { json: { skills: ["{root}/shelf"] } } },
  );
  expect(await surfaces("opencode", launch)).toEqual({ pane: [], runner: ["/old*"] });
});
