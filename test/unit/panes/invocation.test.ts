import { expect, test } from "vitest";
import { isWrapper, modeOf, placeOf, recognise } from "../../../agent/panes/invocation.ts";

function invocationOf(line, executable = undefined) {
  const argv = line.split(" ").map((word) => word.replaceAll("␣", " "));
  return recognise({ argv, executable: executable ?? `/usr/bin/${argv[0]}`, cwd: "/work" });
}

test.each([
  ["claude --model x", "/n/@anthropic-ai/claude-code/bin/claude.exe", "claude", ["--model", "x"]],
  ["cc", "/h/.local/share/claude/versions/2.1.358", "claude", []],
  ["node /n/@anthropic-ai/claude-code/cli-wrapper.cjs -c", undefined, "claude", ["-c"]],
  ["/n/vendor/bin/codex resume", undefined, "codex", ["resume"]],
  ["codex-aarch64-apple-darwin", undefined, "codex", []],
  ["node /n/@openai/codex/bin/codex.js", undefined, "codex", []],
  ["oc", "/n/opencode-ai/bin/opencode.exe", "opencode", []],
  ["node --max-old-space-size=8000 /n/.bin/gemini -y", undefined, "gemini", ["-y"]],
  ["node --require /x/claude /n/gemini-cli/bundle/gemini.js", undefined, "gemini", []],
  ["bun /n/pi-coding-agent/dist/bundle/cli.js -ns", undefined, "pi", ["-ns"]],
  ["/nix/store/a-claude-code/bin/.claude-unwrapped -c", undefined, "claude", ["-c"]],
  ["cc", "/nix/store/a/bin/.claude-wrapped_", "claude", []],
  ["node /nix/store/a/bin/..claude-wrapped-wrapped", undefined, "claude", []],
  ["codex-raw resume", undefined, "codex", ["resume"]],
  [".opencode-wrapped", undefined, "opencode", []],
  ["node /nix/store/a/bin/.gemini-wrapped", undefined, "gemini", []],
  ["/nix/store/a/bin/.pi-wrapped", undefined, "pi", []],
  ["pi", "/usr/bin/node", "pi", undefined],
  ["pi TERM=xterm", "/usr/bin/node", "pi", undefined],
])("recognises %s", (line, executable, kind, args) => {
  const invocation = invocationOf(line, executable);
  expect([invocation?.kind.name, invocation?.args]).toEqual([kind, args]);
});

test.each([
  "vim claude",
  "less /x/claude",
  "man codex",
  "bash -c claude",
  "sh /x/claude",
  "ssh host opencode",
  "node",
  "node server.js claude",
  "node /x/claude/server.js",
  "node /x/other/dist/cli.js",
  "claude-monitor",
  "codex-linux-sandbox",
  ".claude-monitor-wrapped",
  "/x/claude-raw/viewer",
  "bash /nix/store/a/bin/.claude-wrapped",
  "pip",
  "pi-rpc",
  "/x/python/versions/3.12.1",
])("does not take %s for an agent", (line) => {
  expect(invocationOf(line)).toBeUndefined();
});

test.each([
  ["script -q /dev/null claude", true],
  ["/usr/bin/ttyrec", true],
  ["python3 /usr/bin/asciinema rec", true],
  ["python3.12 /nix/store/a/bin/.asciinema-wrapped rec", true],
  ["python3 -c import␣pty;␣pty.spawn('claude')", true],
  ["python3 -m pty", true],
  ["python3 editor.py script", false],
  ["vim script", false],
  ["screen claude", false],
])("whether %s is a wrapper is %s", (line, expected) => {
  expect(isWrapper({ argv: line.split(" ").map((word) => word.replaceAll("␣", " ")) })).toBe(expected);
});

test.each([
  ["claude -c", "interactive"],
  ["claude update␣the␣docs", "interactive"],
  ["claude please update", "interactive"],
  ["claude -- -p", "interactive"],
  ["claude --permission-mode plan", "interactive"],
  ["claude -p hi", "headless"],
  ["claude -cp hi", "headless"],
  ["claude hi --print", "headless"],
  ["claude mcp serve", "headless"],
  ["claude --agent doctor", "unsure"],
  ["codex -p work", "interactive"],
  ["codex resume --last", "interactive"],
  ["codex exec hi", "headless"],
  ["codex -m x e hi", "headless"],
  ["codex --model=x exec", "headless"],
  ["codex --search exec hi", "unsure"],
  ["opencode ./app --prompt hi", "interactive"],
  ["opencode run hi", "headless"],
  ["opencode serve", "headless"],
  ["gemini -i hi", "interactive"],
  ["gemini --prompt-interactive hi", "interactive"],
  ["gemini --prompt=hi", "headless"],
  ["gemini -yp hi", "headless"],
  ["gemini --acp", "headless"],
  ["pi -np", "interactive"],
  ["pi -p hi", "headless"],
  ["pi --mode rpc", "headless"],
])("%s is %s", (line, mode) => {
  expect(modeOf(invocationOf(line), true)).toBe(mode);
});

test.each([
  ["claude update the docs", "unsure"],
  ["opencode auth login", "headless"],
  ["gemini -p say hello there", "headless"],
])("split at spaces, %s is %s", (line, mode) => {
  expect(modeOf(invocationOf(line), false)).toBe(mode);
});

test.each([
  ["codex -C app -m x", "/work/app", ["-m", "x"]],
  ["codex --cd=/srv/a␣b", "/srv/a b", []],
  ["codex resume --cd ../up", "/up", ["resume"]],
  ["codex -Capp", "/work/app", []],
  ["codex -- -C app", "/work", ["--", "-C", "app"]],
  ["claude -C app", "/work", ["-C", "app"]],
])("%s works in %s", (line, cwd, args) => {
  expect(placeOf(invocationOf(line), "/work")).toEqual({ cwd, args });
});
