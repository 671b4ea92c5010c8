import { asFields, asList, asString, asTime, type Fields } from "../../files/values.ts";
import { type Content, notice, type RecordedMessage } from "../record.ts";
import { inputOf, summaryOf, unifiedDiff } from "../tool-call.ts";

/** A tool call's input and output are worked out only when they are asked for. */
export type Said = Omit<Content, "input" | "output"> & {
  details?(): Pick<RecordedMessage, "input" | "output">;
};

/** How the texts begin that Gemini adds in the user's name. */
const INJECTED = [
  "<session_context>",
  "<hook_context>",
  "<state_snapshot>",
  "- **Workspace Directories:**",
  "Here is the user's editor context",
  "Here is a summary of changes in the user's editor context",
  "Background execution update:",
  "System: Potential loop detected.",
  "User has manually exited Plan Mode.",
];
export const SUMMARY_THANKS = "Got it. Thanks for the additional context!";
/** What it adds in the model's name. */
const FILLERS = [SUMMARY_THANKS, "[The previous response was interrupted before it completed.]"];
const DESK_SHELL =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s;
/** The id of a call that a command made, as a skill's does. It is attached to whatever answer came last. */
const COMMANDS_CALL = /^\w+-\d{13}-[\da-f]*$/;

/** Oldest first. */
export function saidIn(row: Fields): Said[] {
  const time = asTime(row.timestamp);
  return saidBy(row).map((said) => ({ ...said, time }));
}

/** Whether, with this as the last row, the model has yet to answer or a tool has yet to run. */
export function leavesTurnOpen(row: Fields): boolean {
  if (saidIn(row).some(({ role, state }) => role === "user" || state === "running")) return true;
  const answered = partsOf(row.content).map(({ functionResponse }) => asString(asFields(functionResponse).id));
  return row.type === "user" && answered.some((id) => id !== undefined && !COMMANDS_CALL.test(id));
}

function saidBy(row: Fields): Said[] {
  if (row.type === "user") return saidByUser(row);
  if (row.type === "gemini") {
    const text = textsOf(row.content).join("");
    const calls = asList(row.toolCalls).map(asFields);
    const answer: Said[] = text.trim() && !FILLERS.includes(text) ? [{ role: "assistant", text }] : [];
    return [...answer, ...calls.filter(({ id }) => !COMMANDS_CALL.test(String(id))).map(toolCall)];
  }
  const isNotice = row.type === "info" || row.type === "warning" || row.type === "error";
  return isNotice ? [notice(asString(row.content) ?? "")].filter(({ text }) => text) : [];
}

function saidByUser({ content, displayContent }: Fields): Said[] {
  const parts = partsOf(content);
  if (parts.some(({ functionResponse }) => functionResponse)) return [];
  const sent = textsOf(content).filter((text) => !INJECTED.some((start) => text.startsWith(start)));
  const typed = textsOf(displayContent).join("");

  const [, command, output = ""] = (!typed && DESK_SHELL.exec(sent[0] ?? "")) || [];
  if (command !== undefined) return [deskShell(unescaped(command), unescaped(output))];

  const text = [typed || sent.join("\n"), ...parts.map(placeholderFor)].filter(Boolean).join("\n");
  // What was typed is kept apart when something else was sent, which is also so for a prompt that names a file.
  const isCommand = typed !== "" && sent[0] !== typed;
  return text ? [{ role: "user", text, command: isCommand ? /^\/(\S+)/.exec(typed)?.[1] : undefined }] : [];
}

function deskShell(input: string, output: string): Said {
  const state = /^Command (exited with code|terminated by signal|was cancelled)/.test(output) ? "failed" : "done";
  return { role: "tool", name: "Shell", text: input, state, details: () => ({ input, output }) };
}

const unescaped = (text: string): string => text.replace(/\\([\\`])/g, "$1");

function toolCall(call: Fields): Said {
  const output = outputOf(call);
  return {
    role: "tool",
    name: asString(call.displayName) ?? asString(call.name),
    text: summaryOf(call.args),
    state: stateOf(call, output),
    details: () => ({ input: diffOf(call) ?? inputOf(call.args), output }),
  };
}

function stateOf({ name, status }: Fields, output = ""): Said["state"] {
  if (status === "cancelled") return output.includes("User denied") ? "refused" : "failed";
  if (status === "error") return "failed";
  if (status !== "success") return "running";
  const hasExitCode = name === "run_shell_command" && /^(Exit Code|Signal): [^0]/m.test(output.slice(-200));
  return hasExitCode ? "failed" : "done";
}

function outputOf({ id, result }: Fields): string | undefined {
  const texts = partsOf(result).map((part) => {
    const { id: answers = id, response } = asFields(part.functionResponse);
    const { output, error } = asFields(response);
    return answers === id ? (asString(output ?? error ?? part.text) ?? placeholderFor(part)) : undefined;
  });
  const text = texts.filter(Boolean).join("\n");
  return text.replace(/^<untrusted_context>\n(.*)\n<\/untrusted_context>$/s, "$1") || undefined;
}

/** Gemini's own diff has the lines around the change, but is there only once the call has run. */
function diffOf({ name, args, resultDisplay }: Fields): string | undefined {
  if (name !== "replace" && name !== "write_file") return undefined;
  const own = asString(asFields(resultDisplay).fileDiff);
  if (own) return own.slice(Math.max(own.search(/^--- /m), 0));
  const { file_path, old_string, new_string, content } = asFields(args);
  return unifiedDiff(asString(file_path) ?? "", asString(old_string) ?? "", asString(new_string ?? content) ?? "");
}

function placeholderFor({ inlineData, fileData }: Fields): string | undefined {
  const type = asString(asFields(inlineData ?? fileData).mimeType);
  return type && (type.startsWith("image/") ? "[Image]" : "[File]");
}

function partsOf(content: unknown): Fields[] {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts.map((part) => (typeof part === "string" ? { text: part } : asFields(part)));
}

function textsOf(content: unknown): string[] {
  return partsOf(content).flatMap(({ text, thought }) => (typeof text === "string" && !thought ? text : []));
}
