import type { Expression, Node, Property, SpreadElement } from "acorn";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asString, type Fields } from "../../files/values.ts";
import { children, type Item } from "../../files/walk.ts";
import { acorn } from "../../system/libraries.ts";
import type { Candidate, Place } from "./candidate.ts";

const MAX_WORKFLOW_BYTES = 512 * 1024;
const SYNTAX = { ecmaVersion: "latest", sourceType: "module" } as const;
const OPENING = ["export", "const", "meta", "="];
const FORBIDDEN_KEYS = ["__proto__", "constructor", "prototype"];

/** The workflows in a file, or in a folder, where the last of a name wins. They are parsed, never run. */
export function workflowsIn(item: Item, place: Place, prefix: string, scan: Scan): Candidate[] {
  const files = item.isFolder ? children(scan, item).reverse() : [item];
  return files.flatMap((file) => {
    const source = file.name.endsWith(".js")
      ? readText(scan, file, MAX_WORKFLOW_BYTES)
      : scan.skip(file.path, "ignored", "a workflow is a .js file directly inside its folder");
    if (source === undefined) return [];
    const meta = metaOf(source);
    const [name, description] = [asString(meta.name), asString(meta.description)];
    if (name && description) {
      return [{ ...place, key: prefix + name, description, path: file.path, real: file.real, isWorkflow: true }];
    }
    const rule = "it must start with `export const meta = {…}`, all literals, with a name and a description";
    return scan.skip(file.path, "broken", rule) ?? [];
  });
}

/** What follows the first statement does not have to parse. */
function metaOf(source: string): Fields {
  try {
    const tokens = acorn().tokenizer(source, SYNTAX);
    let end = 0;
    for (const word of OPENING) {
      const token = tokens.getToken();
      end = token.end;
      if (source.slice(token.start, end) !== word) return {};
    }
    return asFields(literal(acorn().parseExpressionAt(source, end, SYNTAX)));
  } catch {
    return {};
  }
}

/** Throws for anything that would have to be evaluated. */
function literal(node: Expression | SpreadElement | null): unknown {
  if (node?.type === "Literal") return node.value;
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0]?.value.cooked;
  if (node?.type === "UnaryExpression" && node.operator === "-") return -Number(literal(node.argument));
  if (node?.type === "ArrayExpression") return node.elements.map(literal);
  if (node?.type === "ObjectExpression") return Object.fromEntries(node.properties.map(property));
  return refuse(node);
}

function property(node: Property | SpreadElement): [string, unknown] {
  if (node.type !== "Property" || node.computed) return refuse(node);
  const key = node.key.type === "Identifier" ? node.key.name : String(literal(node.key));
  return FORBIDDEN_KEYS.includes(key) ? refuse(node) : [key, literal(node.value)];
}

function refuse(node: Node | null): never {
  throw new SyntaxError(`${node?.type} is not a literal`);
}
