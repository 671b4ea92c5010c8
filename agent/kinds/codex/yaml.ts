// A skill's frontmatter as Codex reads it: through libyaml, into a record with a few typed fields.
import type { Document, Node, Pair } from "yaml";
import { parsePlainYaml } from "../../files/plain-yaml.ts";
import { asFields, isFields } from "../../files/values.ts";
import { withoutStacks, withRepair } from "../../files/yaml.ts";
import { yaml } from "../../system/libraries.ts";
import { faultFrom, lineAt, type Parsed, type Parser } from "../../system/parsers.ts";

/** libyaml rejects control characters, and ends a line at a lone CR and at Unicode's separators. */
const CONTROL = /[^\P{Cc}\t\n\r\x85]/u;
const LINE_BREAK = /\r\n?|[\x85\u2028\u2029]/g;

/** A value in quotes or brackets, which libyaml lets go on over lines that are not indented. */
const ENCLOSED = /^( *)[^\s:#]+: +(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[[{].*?[\]}] *$)/gms;

class Rejection extends Error {
  readonly offset: number;

  constructor(message: string, offset = 0) {
    super(message);
    this.offset = offset;
  }
}

/** Gives `name` and `description` as text, even where they look like numbers. */
export const parseSkillYaml: Parser = (text) => parsePlainSkillYaml(text) ?? parseSkillYamlInFull(text);

/** The fast path. Undefined means that only the full parser can tell. */
export function parsePlainSkillYaml(text: string): Parsed | undefined {
  const plain = parsePlainYaml(text);
  return plain?.fault || hasPlainTypes(plain?.value) ? plain : undefined;
}

export function parseSkillYamlInFull(text: string): Parsed {
  return parseFully(text, skillFields);
}

export function isYaml(text: string): boolean {
  return !(parsePlainYaml(text) ?? parseFully(text, () => undefined)).fault;
}

function hasPlainTypes(value: unknown): boolean {
  const { name = "", description = "", metadata = {} } = asFields(value);
  if (!isFields(metadata)) return false;
  return [name, description, metadata["short-description"] ?? ""].every((field) => typeof field === "string");
}

function parseFully(source: string, read: (document: Document) => unknown): Parsed {
  const parse: Parser = (text) => {
    try {
      return { value: read(withoutStacks(() => parseDocument(text))) };
    } catch (error) {
      return faultFrom(error, error instanceof Rejection ? lineAt(text, error.offset) : undefined);
    }
  };
  return withRepair(parse, indentEnclosed, "second")(source.replace(LINE_BREAK, "\n"));
}

function indentEnclosed(text: string): string {
  return text.replace(ENCLOSED, (pair, indent: string) => pair.replaceAll("\n", `\n${indent} `));
}

function parseDocument(text: string): Document {
  if (CONTROL.test(text)) throw new Rejection("it holds a control character", text.search(CONTROL));
  const document = yaml().parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  // libyaml needs no space between a closing quote and a comment.
  const error = document.errors.find(({ message }) => !message.startsWith("Comments must be separated"));
  if (error) throw new Rejection(error.message, error.pos[0]);
  // Resolving each alias would search the whole document each time.
  const anchors = new Set<string | undefined>();
  yaml().visit(document, {
    Alias(_, { source, range }) {
      if (!anchors.has(source)) throw new Rejection("a value that starts with * needs quotes", range?.[0]);
    },
    Collection: (_, { anchor }) => void anchors.add(anchor),
    Scalar(_, { anchor, value, range }) {
      anchors.add(anchor);
      if (/\\ud[89a-f]/i.test(text.slice(range?.[0], range?.[1])) && /[\uD800-\uDFFF]/.test(String(value))) {
        throw new Rejection("\\u cannot spell half of a character", range?.[0]);
      }
    },
  });
  return document;
}

function skillFields(document: Document): unknown {
  const { isAlias, isMap, isScalar } = yaml();
  const reject = (node: unknown, message: string): never => {
    throw new Rejection(message, (node as Node).range?.[0]);
  };
  const pairsOf = (node: unknown, what: string): Pair[] => {
    if (node == null || (isScalar(node) && node.type === "PLAIN" && node.source === "")) return [];
    return isMap(node) ? node.items : reject(node, `${what} must be a map`);
  };
  const field = (pairs: Pair[], name: string): unknown => {
    const [first, repeated] = pairs.filter(({ key }) => isScalar(key) && key.source === name);
    if (repeated) reject(repeated.key, `${name} is given twice`);
    return isAlias(first?.value) ? first.value.resolve(document) : first?.value;
  };
  const text = (pairs: Pair[], name: string): string | undefined => {
    const node = field(pairs, name);
    if (node == null) return undefined;
    if (!isScalar(node)) return reject(node, `${name} must be text`);
    return node.type === "PLAIN" && /^(?:~|null|Null|NULL)$/.test(node.source ?? "") ? undefined : node.source;
  };

  const top = pairsOf(document.contents, "it");
  text(pairsOf(field(top, "metadata"), "metadata"), "short-description");
  return { name: text(top, "name"), description: text(top, "description") };
}
