// Markdown as nodes. What a model wrote is untrusted: its HTML stays text, and it can make the page fetch nothing.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChild, VNode } from "preact";
import { CodeBlock } from "./code.tsx";

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

/** The parser resolves numbered references. Of the named ones, these are what models write; the rest stay as written. */
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };

export function Markdown({ text }: { text: string }): VNode {
  try {
    return <>{nodesOf(new Lexer({ gfm: true, breaks: true }).lex(text))}</>;
  } catch {
    // Thousands of nested quotes overflow the parser's stack.
    return <p class="plain">{text}</p>;
  }
}

function nodesOf(tokens: Token[]): ComponentChild[] {
  // Only an extension makes other tokens.
  return (tokens as MarkedToken[]).map(nodeOf);
}

function nodeOf(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case "paragraph":
      return <p>{nodesOf(token.tokens)}</p>;
    case "heading":
      // All of one rank, under the page's own: a model's levels follow no order.
      return <h2 data-depth={token.depth}>{nodesOf(token.tokens)}</h2>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return <token.type>{nodesOf(token.tokens)}</token.type>;
    case "br":
    case "hr":
      return <token.type />;
    case "list":
      return <List {...token} />;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table {...token} />;
    case "code":
      return <CodeBlock label={token.lang} text={token.text} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      return link(token.autolink ? token.href : decoded(token.href), nodesOf(token.tokens));
    case "image":
      return link(decoded(token.href), `Image: ${token.text || token.href}`);
    case "text":
      return token.tokens ? nodesOf(token.tokens) : decoded(token.text);
    case "html":
      if (/^<br ?\/?>$/i.test(token.text)) return <br />;
      return token.block ? <p class="plain">{token.text}</p> : token.text;
    case "escape":
      return token.text;
    default:
      return null;
  }
}

function link(address: string, label: ComponentChild): ComponentChild {
  if (!SAFE_LINK.test(address)) return label;
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

function List({ ordered, start, items }: Tokens.List): VNode {
  const rows = items.map(({ task, tokens }) => <li class={task ? "task" : undefined}>{nodesOf(tokens)}</li>);
  return ordered ? <ol start={Number(start)}>{rows}</ol> : <ul>{rows}</ul>;
}

function Table({ header, rows }: Tokens.Table): VNode {
  const row = (cells: Tokens.TableCell[], Cell: "th" | "td"): VNode => (
    <tr>
      {cells.map(({ align, tokens }) => (
        <Cell style={{ textAlign: align }}>{nodesOf(tokens)}</Cell>
      ))}
    </tr>
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus
    <div class="table" tabIndex={0}>
      <table>
        <thead>{row(header, "th")}</thead>
        <tbody>{rows.map((cells) => row(cells, "td"))}</tbody>
      </table>
    </div>
  );
}

function decoded(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|apos|nbsp);/g, (whole, name) => ENTITIES[name] ?? whole);
}
