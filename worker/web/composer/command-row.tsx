import type { VNode } from "preact";
import type { Command } from "../../../shared/listing.ts";
import { matchIn, type Range } from "../../../shared/slash/rank.ts";
import { Icon } from "../icon.tsx";
import type { Offered } from "./use-listing.ts";

const SOURCE_LABELS: Partial<Record<Command["source"], string>> = {
  builtin: "built-in",
  reserved: "slashwire",
  mcp: "MCP",
};

/** How much of a description stays in front of its match, on a row that has room for one line. */
const LEAD_IN = 16;

interface Props {
  command: Offered;
  query: string;
  index: number;
  total: number;
  top: number;
  active: boolean;
  expanded: boolean;
  onPick: () => void;
  onToggle: () => void;
}

export function optionId(index: number): string {
  return `command-${index}`;
}

export function CommandRow({ command, query, index, total, top, active, expanded, onPick, onToggle }: Props): VNode {
  // An option can hold no button, so the chevron is a part of it. Screen readers get the whole text without it.
  const onClick = ({ target }: Event): void => ((target as Element).closest(".more") ? onToggle() : onPick());
  const { inName, inDescription, alias } = matchIn(command, query);
  const description = command.description ?? "No description";
  const matchStart = expanded ? 0 : (inDescription[0]?.[0] ?? 0);
  const shownFrom = matchStart > 2 * LEAD_IN ? description.lastIndexOf(" ", matchStart - LEAD_IN) + 1 : 0;

  return (
    // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the combobox has the focus and the keys
    <div
      id={optionId(index)}
      class={expanded ? "command expanded" : "command"}
      role="option"
      aria-selected={active}
      aria-posinset={index + 1}
      aria-setsize={total}
      style={{ top: `${top}px` }}
      onClick={onClick}
    >
      <div class="heading">
        <span class="name line">/{marked(command.name, inName)}</span>
        <span class="argument line">{command.argument_hint}</span>
        {command.needs_restart && <span class="badge">restart</span>}
        {command.scope && (
          <span class="badge" data-scope={command.scope}>
            {command.scope}
          </span>
        )}
        <span class="badge" data-source={command.source}>
          {command.unlisted ? "agent" : (SOURCE_LABELS[command.source] ?? command.source)}
        </span>
      </div>
      <div class="description line">
        {alias && <mark>/{alias} </mark>}
        {shownFrom > 0 && "…"}
        {marked(description, inDescription, shownFrom)}
      </div>
      {expanded && <div class="description notes">{notesOn(command)}</div>}
      <span class="more">
        <Icon name="expand" />
      </span>
    </div>
  );
}

function marked(text: string, ranges: Range[], from = 0): (VNode | string)[] {
  const parts = ranges.flatMap(([start, end], index) => [
    text.slice(ranges[index - 1]?.[1] ?? from, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return [...parts, text.slice(ranges.at(-1)?.[1] ?? from)];
}

function notesOn({ name, aliases, interactive, trigger, needs_reload, needs_restart }: Command): string {
  return [
    aliases?.length && `Also /${aliases.join(", /")}.`,
    interactive && "Opens a menu.",
    trigger && `Typed into the pane as ${trigger}${name}.`,
    needs_reload && `Newer than the running agent, which has to ${needs_restart ? "restart" : "reload"} first.`,
  ]
    .filter(Boolean)
    .join(" ");
}
