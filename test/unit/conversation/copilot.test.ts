import { truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { record } from "../../../agent/kinds/copilot/record.ts";
import { sessionFolder } from "../../bench/records/copilot.ts";
import { tempFolder } from "../../support/files.ts";

function desk() {
  const home = tempFolder(onTestFinished);
  const launch = { cwd: home, args: [], env: { HOME: home }, startedAt: Date.now() };
  const open = (title = "GitHub Copilot") =>
    record.open({ launch, process: { pid: 7, start: "1", executable: "/copilot" }, title, screen: "" });
  return { open, session: (name = undefined, pid = 7) => sessionFolder({ home, cwd: home, pid, name }) };
}
const brief = ({ conversation }) =>
  [...conversation.messages()].reverse().map(({ role, text, state }) => [role, text, state].join(" ").trim());

test("neither another process's session nor a lock left under the same pid is the pane's", () => {
  const { open, session } = desk();
  session("Another's", 8);
  utimesSync(join(session("Stale").folder, "inuse.7.lock"), 1, 1);
  expect(open().conversation).toBeUndefined();
  const { id } = session("Ours");
  expect(open().conversation.id).toBe(id);
});

test("among the sessions of one process the title decides, or nothing does", () => {
  const { open, session } = desk();
  const [named, empty] = [session("One"), session(), session("Twin"), session("Twin")];
  expect(open("One - GitHub Copilot").conversation.id).toBe(named.id);
  expect(open().conversation.id).toBe(empty.id);
  for (const title of ["Twin - GitHub Copilot", "a-host"]) expect(open(title).doubt).toContain("several sessions");
});

test("injected text and a subagent's events are left out, and each call has its outcome", () => {
  const { open, session } = desk();
  session()
    .user("Go")
    .user("A skill's text", { source: "skill-pdf" })
    .add("assistant.message", { content: "An aside" }, { agentId: "inner" })
    .call("a", "bash", { command: "ls" })
    .call("b", "bash", { command: "rm x" })
    .call("c", "bash", { command: "sleep 9" })
    .add("tool.execution_complete", { toolCallId: "b", success: false, error: { code: "denied" } })
    .result("a", "x")
    .add("abort");
  expect(brief(open())).toEqual([
    "user Go",
    "tool ls done",
    "tool rm x refused",
    "tool sleep 9 failed",
    "notice Interrupted",
  ]);
});

test("the status follows a turn and its approval, and leaves idle to the screen", () => {
  const { open, session } = desk();
  const own = session().user("Go");
  expect(open().status).toBe("working");
  own.call("a", "edit", { path: "f", old_str: "x", new_str: "y" }).add("permission.requested");
  const { status, conversation } = open();
  const [call] = conversation.messages();
  expect([status, conversation.whole(call.id).input]).toEqual(["blocked", expect.stringContaining("-x\n+y")]);
  own.add("permission.completed").result("a", "Edited").assistant("Done");
  expect(open().status).toBeUndefined();
});

test("an id from before a rewind does not name the message that has taken its place", () => {
  const { open, session } = desk();
  const own = session().user("First thought");
  const [{ id }] = open().conversation.messages();
  truncateSync(own.path, Number.parseInt(id, 10));
  own.user("Second thought");
  for (const stale of [id, "../x", "1e3"]) expect(open().conversation.whole(stale)).toBeUndefined();
});
