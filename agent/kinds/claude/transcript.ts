// Finding one's way in a transcript. Its rows form a tree, and lines of other types lie between them.
import { type Line, linesBackward, linesForward } from "../../files/json-lines.ts";
import { asFields, asList, asString, asTime, type Fields } from "../../files/values.ts";

/** Most of a transcript is context and copies of requests, which a line's beginning tells without parsing it. */
const HEAD_BYTES = 200;
const ROW = /^\{"parentUuid":(?:null|"([^"]*)")/;
const CONTEXT = /"attachment":\{"type":"(?!queued_command")/;
/** How far back the start of a very long turn is looked for. */
const TURN_BYTES = 4 * 1024 * 1024;

export interface Row {
  line: Line;
  fields: Fields;
}

export const headOf = (line: Line): string => line.bytes.toString("latin1", 0, HEAD_BYTES);
export const timeOf = ({ timestamp }: Fields): number | undefined => asTime(timestamp);

export function blocksIn(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : asList(content).map(asFields);
}

export const blocksOf = ({ message }: Fields): Fields[] => blocksIn(asFields(message).content);

/** The last row before `end` and those that lead to it, newest first, without the context attached to them. */
export function* branch(path: string, end?: number): Generator<Row> {
  let wanted: string | undefined;
  /** A result's parent is its own call, so the calls made together with that one lie off the branch. */
  let isAmongCalls = false;

  for (let from = end; ; wanted = undefined) {
    for (const line of linesBackward(path, from)) {
      const head = headOf(line);
      const link = ROW.exec(head);
      if (!link || head.includes('"isSidechain":true')) continue;
      const isNext: boolean = wanted === undefined || hasId(line, wanted);
      if (!isNext && !isAmongCalls) continue;

      const fields = CONTEXT.test(head) && line.bytes.at(-1) === 0x0a ? {} : line.parse();
      if (!fields) continue;
      if (isNext ? fields.type : fields.type === "assistant") yield { line, fields };
      if (!isNext) continue;
      wanted = link[1] ?? asString(fields.logicalParentUuid);
      if (wanted === undefined && fields.subtype !== "compact_boundary") return;
      isAmongCalls = blocksOf(fields).some(({ type }) => type === "tool_result");
      from = line.start;
    }
    // A parent that is missing or broken must not hide all that came before it.
    if (wanted === undefined) return;
    isAmongCalls = false;
  }
}

function hasId(line: Line, uuid: string): boolean {
  const isWhole = line.bytes.length >= line.end - line.start;
  return isWhole ? line.bytes.lastIndexOf(`"uuid":"${uuid}"`) >= 0 : line.parse(100)?.uuid === uuid;
}

/** The rows from an offset on, whichever branch they are on. */
export function* rowsFrom(path: string, start: number, maxStringBytes?: number): Generator<Row> {
  for (const line of linesForward(path, start)) {
    const head = headOf(line);
    const fields = ROW.test(head) && !CONTEXT.test(head) ? line.parse(maxStringBytes) : undefined;
    if (fields) yield { line, fields };
  }
}

/** The lines since the user last typed to an idle agent, newest first. What had to wait has `sentAtMs`. */
export function* latestTurn(path: string, end?: number): Generator<Line> {
  let bytes = 0;
  for (const line of linesBackward(path, end)) {
    yield line;
    bytes += line.end - line.start;
    const isPrompt = headOf(line).includes('"type":"user"') && line.bytes.includes('"turnOrigin":"human"');
    if (bytes > TURN_BYTES || (isPrompt && !line.bytes.includes('"sentAtMs":'))) return;
  }
}
