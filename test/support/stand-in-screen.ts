// Claude Code's composer and approval dialog, as far as slashwire can see them. It does no input or output itself.

export const TITLE = "✳ Claude Code";
const CHOICES = ["Yes", "Yes, and don't ask again", "No"];
const MAX_HISTORY = 8;

/**
 * `record` is given `{submitted}` for each line sent but a reload, and `{answer}` for each approval.
 * A line that holds `[ask]` opens the approval, and one that holds `[work]` keeps it busy until Esc.
 */
export function standInScreen(record, width = () => 120) {
  const history = [];
  /** Each piece is `{text, shown}`, because a long paste is shown as a placeholder. */
  let draft = [];
  let pastes = 0;
  let choice: number | undefined;
  let isWorking = false;
  let clearsOnEsc = false;

  function say(line) {
    history.push(line.split("\n")[0].slice(0, width() - 4));
    history.splice(0, history.length - MAX_HISTORY);
  }

  function ask() {
    choice = 0;
  }

  function answer(text) {
    record({ answer: text });
    say(`● Answered: ${text}`);
    choice = undefined;
  }

  function submit() {
    const text = draft.map((piece) => piece.text).join("");
    draft = [];
    if (text.trim() === "") return;
    // slashwire reloads before it runs a file that is only seconds old, as a test's files often are.
    if (!/^\/reload-(skills|plugins) *$/.test(text)) record({ submitted: text.trim() });
    say(`❯ ${text}`);
    say("● Done.");
    if (text.includes("[ask]")) ask();
    if (text.includes("[work]")) isWorking = true;
  }

  const spelt = (text) => [...text].map((character) => ({ text: character, shown: character }));
  const isFolded = () => draft.at(-1)?.text !== draft.at(-1)?.shown;

  function paste(text) {
    const breaks = text.split("\n").length - 1;
    const isLong = text.length > 800 || breaks > 2;
    if (isFolded() && draft.at(-1).text === text) draft.splice(-1, 1, ...spelt(text));
    else if (isLong) draft.push({ text, shown: `[Pasted text #${++pastes}${breaks ? ` +${breaks} lines` : ""}]` });
    else draft.push(...spelt(text));
  }

  /** `key` is one of slashwire's key names, or a character. */
  function press(key) {
    if (key === "esc" && clearsOnEsc) draft = [];
    clearsOnEsc = key === "esc" && choice === undefined && !isWorking && draft.length > 0;
    if (choice !== undefined) {
      if (key === "up" || key === "down") choice = (choice + (key === "up" ? 2 : 1)) % CHOICES.length;
      else if (key === "enter") answer(CHOICES[choice]);
      else if (key === "esc") answer("Cancelled");
      else if (CHOICES[Number(key) - 1]) answer(CHOICES[Number(key) - 1]);
    } else if (key === "enter") submit();
    else if (key === "esc") isWorking = false;
    else if (key === "backspace") draft.pop();
    else if ([...key].length === 1) paste(key);
  }

  function composer(rule) {
    const text = draft.map(({ shown }) => shown).join("");
    const rows = text.split("\n").flatMap((line) => line.match(new RegExp(`.{1,${width() - 4}}`, "gu")) ?? [""]);
    // Claude Code colours the name of a command that it knows. This one knows them all.
    const typed = rows.join("\n  ").replace(/^\/\S+/, "\x1b[34m$&\x1b[39m");
    // These hints show only under an empty composer.
    const hint = text ? "" : isWorking ? " · esc to interrupt" : " · ? for shortcuts";
    const footer = clearsOnEsc ? " · esc again to clear" : hint;
    return [
      rule,
      `❯\u00a0${typed}\x1b[7m \x1b[0m`,
      rule,
      isFolded() ? "  paste again to expand" : `  ⏸ manual mode on${footer}`,
    ];
  }

  function approval(rule) {
    const choices = CHOICES.map((text, index) => ` ${index === choice ? "❯" : " "} ${index + 1}. ${text}`);
    const question = [" \x1b[1mBash command\x1b[0m", " touch approved", "", " Do you want to proceed?"];
    return [rule, ...question, ...choices, "", " tab to amend · esc to cancel"];
  }

  function draw() {
    const rule = "─".repeat(width());
    const bottom = choice === undefined ? composer(rule) : approval(rule);
    return ["Stand-in agent", "", ...history, "", ...(isWorking ? ["✢ Working…"] : []), ...bottom].join("\n");
  }

  return { paste, press, ask, draw };
}
