import type { VNode } from "preact";
import type { Command } from "../../../shared/listing.ts";
import { canonicalKey } from "../../../shared/slash/line.ts";
import { Icon } from "../icon.tsx";

const SOURCE_LABELS: Partial<Record<Command["source"], string>> = {
  builtin: "built-in",
  reserved: "slashwire",
  mcp: "MCP",
};

interface Props {
  command: Command;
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
        <span class="name line">/{marked(command.name, query)}</span>
        <span class="argument line">{command.argument_hint}</span>
        {command.scope && (
          <span class="badge" data-scope={command.scope}>
            {command.scope}
          </span>
        )}
        <span class="badge" data-source={command.source}>
          {SOURCE_LABELS[command.source] ?? command.source}
        </span>
      </div>
      <div class="description line">{command.description ?? "No description"}</div>
      {expanded && <div class="description notes">{notesOn(command)}</div>}
      <span class="more">
        <Icon name="expand" />
      </span>
    </div>
  );
}

function marked(name: string, query: string): (VNode | string)[] {
  const start = query ? canonicalKey(name).indexOf(canonicalKey(query)) : -1;
  if (start === -1) return [name];
  const end = start + query.length;
  return [name.slice(0, start), <mark key="match">{name.slice(start, end)}</mark>, name.slice(end)];
}

function notesOn({ name, aliases, interactive, trigger, needs_reload }: Command): string {
  return [
    aliases?.length && `Also /${aliases.join(", /")}.`,
    interactive && "Opens a menu.",
    trigger && `Typed into the pane as ${trigger}${name}.`,
    needs_reload && "Newer than the running agent, which has to reload first.",
  ]
    .filter(Boolean)
    .join(" ");
}
