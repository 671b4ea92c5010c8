// The choices in Copilot CLI's dialogs: approvals and trust in a box, and the model's questions in a form.
import { numberedOptions } from "../../screen/options.ts";
import type { Composer, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";

const REFUSAL = "No, and tell Copilot what to do differently";
const STOP_HINT = /\s*\(Esc to stop\)$/;
const FORM_HINT = /^ ↑\/↓ select · enter accept/;
const OTHER = /^Other \(type your answer( below)?\)$/;
const FIELD_PLACEHOLDER = "Type your answer...";

const fieldOf = (lines: string[]): Composer => ({ state: "composer", lines, busy: false });
const unboxed = (line: string): string => line.replace(/^│ ?(.*?) *│\s*$/, "$1");

/** `box` may have lost its top. */
export function boxedQuestion(box: Row[]): ShownQuestion | undefined {
  const hasTop = box[0]?.text.startsWith("╭") === true;
  const inside = box.filter(({ text }) => text.startsWith("│"));
  const list = numberedOptions(
    inside.map(({ text }) => unboxed(text)),
    "❯",
  );
  if (!list?.below.join(" ").includes("enter to select")) return undefined;
  const lines = list.above.filter((line) => !/^[╭╰]?─+[╮╯]?$/.test(line)).map(unboxed);
  const title = hasTop ? lines.shift() : lines.findLast(Boolean);

  // The refusal's row is itself the field for a reason.
  const refusal = list.options.findLast(({ label }) => STOP_HINT.test(label));
  const reason = refusal?.label.replace(STOP_HINT, "") ?? "";
  return {
    title: title ?? "",
    text: lines.join("\n").trim(),
    // Nothing need show that a long command or diff has been shortened.
    call: refusal && { isCut: true },
    options: list.options.map((option) => (option === refusal ? { ...option, label: REFUSAL, text: {} } : option)),
    field: refusal?.hasCursor ? fieldOf(reason === REFUSAL ? [] : [reason]) : undefined,
  };
}

/** A form's field with one answer among several. `typed` is what the field for other words shows, while it is open. */
export function formQuestion(form: Row[], typed?: string[]): ShownQuestion | undefined {
  const lines = form.map(({ text }) => text.trimEnd());
  const hint = lines.findLastIndex((line) => FORM_HINT.test(line));
  const end = lines.findLastIndex((line, at) => at < hint && line !== "") + 1;
  const start = lines.findLastIndex((line, at) => at < end && !/^ [❯ ] \S/.test(line)) + 1;
  const options = lines.slice(start, end).map((line, index): ShownOption => {
    const option = { id: `${index + 1}`, label: line.slice(" ❯ ".length), hasCursor: line.startsWith(" ❯") };
    return OTHER.test(option.label) ? { ...option, label: "Other", text: { isRequired: true } } : option;
  });
  if (options.filter(({ hasCursor }) => hasCursor).length !== 1) return undefined;
  const [title = "", ...text] = lines.slice(0, start).map((line) => line.trim());
  const field = typed && fieldOf(typed.join("") === FIELD_PLACEHOLDER ? [] : typed);
  return { title, text: text.join("\n").trim(), options, field };
}
