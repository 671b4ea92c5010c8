import type { Markdown } from "../../files/frontmatter.ts";
import type { Scan } from "../../files/scan.ts";
import type { Entry } from "../entry.ts";
import type { Folder } from "./folders.ts";
import { descriptionOf, hintOf } from "./frontmatter.ts";
import { isYes } from "./setup.ts";

/** Something on disk that asks for a name. */
export interface Candidate {
  /** The name that its place gives it. Collisions and `skillOverrides` go by this. */
  key: string;
  /** The name that its frontmatter asks to be listed under. */
  frontmatterName?: string;
  /** A plugin entry's frontmatter name without the prefix, which also runs it. */
  shortName?: string;
  /** Its own key, if it lost that and took one with its folder's name in front. */
  unprefixedKey?: string;
  /** Where a command or skill of no plugin was found. */
  folder?: Folder;
  description?: string;
  hint?: string;
  source: Entry["source"];
  scope: Entry["scope"];
  path: string;
  real: string;
  /** It is not listed, yet keeps its key from those below it. */
  isHidden?: boolean;
  isWorkflow?: boolean;
}

export type Place = Pick<Candidate, "source" | "scope" | "folder">;

export function candidateFrom(
  scan: Scan,
  key: string,
  { source, scope, folder }: Place,
  { path, real }: Pick<Candidate, "path" | "real">,
  markdown: Markdown,
): Candidate {
  const { fields, fault } = markdown;
  if (fault) scan.skip(path, "broken", `${fault.message} (the file still loads, without its frontmatter)`, fault.line);
  const invocable = fields["user-invocable"];
  const isHidden = invocable !== undefined && !isYes(invocable);
  return {
    key,
    description: descriptionOf(markdown),
    hint: hintOf(markdown),
    source,
    scope,
    folder,
    path,
    real,
    isHidden,
  };
}
