// Starting, restarting and finding files, with a stand-in agent behind the built program.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { writeLoginProfile } from "../support/login-profile.ts";
import { machine } from "../support/slashwire.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";

const SOON = { timeout: 20_000 };
const endings = [];
const onEnd = (ending) => endings.unshift(ending);
let [computer, tmux, relay, desk] = [];

function newMachine() {
  const made = machine(tempFolder(onEnd), onEnd, { SHELL: "/bin/bash" });
  const claude = join(import.meta.dirname, "../support/stand-in-program.ts");
  writeFiles(made.root, { "bin/claude": { symlink: claude } });
  writeLoginProfile(made, {}, { RECORD: join(made.root, "record.jsonl") });
  const profile = join(made.env.HOME, ".profile");
  writeFiles("/", { [profile]: `${readFileSync(profile, "utf8")}alias claude='node ${made.root}/bin/claude'\n` });
  return made;
}
const paneCount = () => tmux.run(["list-panes", "-a"]).split("\n").length;

beforeAll(async () => {
  computer = newMachine();
  tmux = tmuxServer(computer.env, onEnd);
  desk = await startStandInAgent(tmux, computer.root);
  relay = await computer.local(["--allow-run"]);
}, 90_000);
afterAll(async () => {
  for (const ending of endings) await ending();
});

test("a start happens once for its key, is audited, and takes a folder's name as text", async () => {
  const cwd = join(computer.root, "a'b $(echo >pwned) #(echo >pwned);");
  mkdirSync(cwd);
  const before = paneCount();
  const send = () => relay.post("/session", { agent_kind: "claude", cwd }, { "idempotency-key": "once" });
  const first = await send();
  expect(first.body).toMatchObject({ agent_kind: "claude", cwd, status: "idle" });
  expect((await send()).body).toEqual({ ...first.body, replayed: true });
  expect(paneCount()).toBe(before + 1);
  const [line] = readFileSync(join(computer.env.SLASHWIRE_HOME, "audit.log"), "utf8").split("\n");
  expect(JSON.parse(line)).toMatchObject({ action: "start", name: "claude", pane: first.body.pane, outcome: "ok" });
});

test.each([
  [{ agent_kind: "claude; ls" }, 400, "expected one of claude"],
  [{ cwd: "project" }, 400, "absolute path"],
  [{ cwd: "/no/such/folder" }, 400, "no such folder"],
  [{ args: ["--yolo"] }, 400, "args"],
  [{ agent_kind: "codex" }, 409, "codex: command not found"],
])("a start with %j leaves no pane", async (fields, status, words) => {
  const before = paneCount();
  const reply = await relay.post("/session", { agent_kind: "claude", cwd: desk.project, ...fields });
  expect([reply.status, reply.body.detail]).toEqual([status, expect.stringContaining(words)]);
  expect(paneCount()).toBe(before);
});

test("the options are the kinds that the login shell finds, and the folders that still exist", async () => {
  const [older, newer] = ["older", "newer"].map((name) => join(computer.root, name));
  const history = [older, "/gone/by/now", newer].map((project, at) => JSON.stringify({ project, timestamp: at + 1 }));
  writeFiles(computer.root, { "older/a": "", "newer/a": "", "home/.claude/history.jsonl": history.join("\n") });
  const { kinds, folders } = (await relay.get("/session/options")).body;
  expect(kinds).toEqual([{ agent_kind: "claude", agent_name: "Claude" }]);
  expect(folders.map(({ cwd }) => cwd).slice(-2)).toEqual([newer, older]);
});

test("`slashwire start` starts tmux where nothing is running", async () => {
  const bare = newMachine();
  onEnd(() => tmuxServer(bare.env, () => {}).kill());
  expect(await bare.json(["start", bare.root])).toMatchObject({ pane: "tmux:0", cwd: bare.root, status: "idle" });
});

test("a restart ends no agent that has a draft, is busy, or could not be brought back", async () => {
  const agent = await startStandInAgent(tmux, computer.root);
  const refusal = async () => (await relay.post(`/session/${agent.id}/restart`)).body.error;
  // The stand-in keeps no record, so its conversation cannot be told.
  expect(await refusal()).toBe("cannot_restart");
  agent.pane.type("[work]");
  await vi.waitFor(() => expect(agent.pane.capture()).toContain("[work]"), SOON);
  expect(await refusal()).toBe("draft_present");
  agent.pane.keys("Enter");
  await vi.waitFor(async () => expect(await refusal()).toBe("agent_busy"), SOON);
  expect(process.kill(agent.pid, 0)).toBe(true);
});

test("files are ranked and ignored alike with and without git, whose config runs nothing", async () => {
  const files = async (query) => (await relay.get(`/session/${desk.id}/files?query=${query}`)).body.files;
  const wanted = ["src/parser.ts", "src/sub-parser.ts", "parser/index.ts", "a/p-a-r-s-e-r.md", "pa/rs/er.md"];
  const ignoring = { ".gitignore": "dist/\n*.log\n", ".ignore": "vendor/\n", "src/.gitignore": "parser.js\n" };
  const others = ["dist/parser.js", "parser.log", "vendor/parser.c", "src/parser.js", "README.md", "gone-parser"];
  writeFiles(desk.project, { ...Object.fromEntries([...wanted, ...others].map((path) => [path, ""])), ...ignoring });
  const git = (...args) => execFileSync("git", args, { cwd: desk.project, env: computer.env });
  git("init", "--quiet");
  git("add", "src", "gone-parser");
  rmSync(join(desk.project, "gone-parser"));
  const mark = join(computer.root, "monitor-ran");
  git("config", "core.fsmonitor", `touch ${mark} #`);

  expect(await files("Parser")).toEqual(wanted);
  expect(existsSync(mark)).toBe(false);
  git("ls-files", "--others");
  expect(existsSync(mark)).toBe(true);

  rmSync(join(desk.project, ".git"), { recursive: true });
  expect(await files("Parser")).toEqual(wanted);
  expect(await files("(.*")).toEqual([]);
});
