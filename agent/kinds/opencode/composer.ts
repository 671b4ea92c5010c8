// The composer: a block that ends in a caption with the names of the agent and the model.
import { textOf } from "../../screen/frame.ts";
import type { Composer, Shell } from "../../screen/reading.ts";
import { isBlank, type Row, rowOf } from "../../screen/rows.ts";
import { type Block, firstLetter, isPopupRow, widthOf } from "./layout.ts";

const MARGIN = 2;
const PLACEHOLDER = /^(Askanything|Runacommand)(…|\.{3})"[^"]*"$/;
const BUSY = /[⬝■]{3}|\[⋯\]|\besc +(again to )?interrupt/;

export function readComposer(block: Block): Composer | Shell | undefined {
  const { below, left, color } = block;
  // A wrapped caption may be given more rows than it fills.
  const inside = block.inside.slice(0, block.inside.findLastIndex((row) => !isBlank(row)) + 1);
  const gap = inside.findLastIndex(isBlank);
  const [caption, ...wrapped] = inside.slice(gap + 1);
  const [edge, footer] = below;
  if (!caption || gap < 1) return undefined;
  const isShell = caption.text.trim() === "Shell";
  const dot = caption.text.indexOf("·");
  if ((!isShell && dot < 0) || firstLetter(caption)?.color !== color) return undefined;
  // Half blocks close it, or a blank row if the theme is transparent. Where a short pane cuts that off, only the
  // caption's colour tells it from the end of a question, whose words the model chose.
  const isClosed = edge !== undefined && /^ *(╹▀*)? *$/.test(edge.text);
  if (!isClosed && color === undefined) return undefined;

  const typed = inside.slice(inside[0] && isBlank(inside[0]) && gap > 1 ? 1 : 0, gap);
  const muted = caption.cells[dot]?.color;
  const isPlaceholder =
    PLACEHOLDER.test(textOf(typed).replace(/\s/g, "")) && (isShell || firstLetter(typed[0])?.color === muted);
  const right = widthOf((edge && !isBlank(edge) ? edge : footer)?.text.trimEnd() ?? "");
  const composer: Composer = {
    state: "composer",
    lines: isPlaceholder ? [] : typed.map(({ text }) => text.slice(MARGIN)),
    busy: isBusy(block),
    width: right ? right - left - 1 - 2 * MARGIN : undefined,
  };
  if (isShell) return { state: "shell", rows: inside, composer };
  const textColor = firstLetter(rowOf(caption.cells.slice(dot + 1)))?.color;
  const isNameWhole = isClosed || wrapped.length === 0;
  const mode = isNameWhole ? agentIn([caption, ...wrapped], dot, color) : undefined;
  const label = popupIn(block, textColor);
  // An MCP server's prompt has a tag after its name.
  const name = composer.lines.join("").trim().slice(1);
  return { ...composer, mode, popup: label === `${name}:mcp` ? name : label };
}

/** A narrow pane wraps the words, but not the spinner. */
export function isBusy({ below }: Block): boolean {
  return BUSY.test(textOf(below));
}

/** A narrow pane wraps each part of the caption in a column of its own. "auto" follows the name under --auto. */
function agentIn(caption: Row[], dot: number, color: string | undefined): string {
  const parts = caption.map(({ cells }) =>
    cells
      .slice(0, dot)
      .map((cell) => (cell.color === color ? cell.char : " "))
      .join("")
      .trim(),
  );
  return parts
    .join("")
    .replace(/ auto$/, "")
    .toLowerCase();
}

/** The list sits right on the composer. Its selected row has colours of its own, and at first is the top one. */
function popupIn({ above, left }: Block, textColor: string | undefined): string | undefined {
  const list = above.slice(above.findLastIndex((row) => !isPopupRow(row, left)) + 1);
  const styleOf = ({ cells }: Row) => cells[left + 2];
  const odd = list.filter((row) =>
    list.every((other) => other === row || styleOf(other)?.background !== styleOf(row)?.background),
  );
  const selected = odd.find((row) => styleOf(row)?.color !== textColor) ?? odd[0] ?? list[0];
  return selected && /^┃ \/?(\S+)/.exec(selected.text.slice(left))?.[1];
}
