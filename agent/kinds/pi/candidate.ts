import type { Item } from "../../files/walk.ts";
import type { Entry } from "../entry.ts";

/** The two things that pi makes commands of. Each word is also the name of a folder and of a setting. */
export type Resource = "prompts" | "skills";

/** A file that pi has found, but not yet read. */
export interface Candidate {
  file: Item;
  /** Absent for a file named by an argument. */
  scope?: Entry["scope"];
  isPackaged?: boolean;
  /** What switches it off. */
  offBy?: string;
}
