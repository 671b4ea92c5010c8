// Gemini command files as people write them: prompts full of quotes, backslashes and shell.
import * as fc from "fast-check";

const SOUND = [
  "Review the diff. ",
  "{{args}} ",
  "!{git log -3} ",
  "# Title ",
  "é 日本 🚀",
  "\t",
  "key = 1 ",
  "word ".repeat(25),
];
const RISKY = [
  '"',
  '""',
  "'",
  "''",
  "\n",
  "\r",
  "\\\\",
  "\\n",
  '\\"',
  "\\\n",
  "\\ \n",
  "\\d+",
  "\\e[0m",
  "\\x1b",
  "\\u00e9",
  "\\ud83d",
  "\\U0001F600",
  "\u001b",
  "\u007f",
];
const OTHER_LINES = [
  "# A comment",
  "",
  "  ",
  'name = "other"',
  'tags = ["a", "b"]',
  "version = 1",
  "[meta]",
  "bare words",
  'prompt = "again"',
];

const weighted = (usual, weight, other) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: other, weight: 1 });
const text = fc.array(weighted(fc.constantFrom(...SOUND), 6, fc.constantFrom(...RISKY)), { maxLength: 5 });
const string = fc
  .tuple(fc.constantFrom('"', '"', '"""', '"""\n', "'", "'''", "'''\n"), text)
  .map(([quote, pieces]) => `${quote}${pieces.join("")}${quote.trim()}`);

const statement = (key) =>
  fc
    .tuple(
      weighted(fc.constant(`${key} = `), 8, fc.constantFrom(`${key}=`, `  ${key}\t= `, `"${key}" = `, `# ${key} = `)),
      weighted(string, 30, fc.constantFrom("1", '["a"]', "")),
      weighted(fc.constant(""), 8, fc.constantFrom(" # why", " ", ",")),
    )
    .map((parts) => parts.join(""));

export const commandFile = fc
  .record({
    description: fc.option(statement("description"), { nil: "" }),
    other: weighted(fc.constant(""), 3, fc.constantFrom(...OTHER_LINES)),
    prompt: statement("prompt"),
    start: weighted(fc.constant(""), 30, fc.constant("\uFEFF")),
    end: fc.constantFrom("\n", ""),
    lineEnd: weighted(fc.constant("\n"), 6, fc.constant("\r\n")),
  })
  .map(({ start, description, other, prompt, end, lineEnd }) =>
    `${start}${description}\n${other}\n${prompt}${end}`.replaceAll("\n", lineEnd),
  );
