import { walk } from "../../files/walk.ts";
import { wrongField } from "../shapes.ts";
import type { Startup } from "../startup.ts";
import { lineOfKey, type ReadFrontmatter } from "./frontmatter.ts";
import type { Place } from "./places.ts";
import { AGENT } from "./schemas.ts";

/** Agents are no commands, but a faulty one stops OpenCode from starting. One that runs has got past that. */
export function checkAgents(startup: Startup, folder: Place, readFrontmatter: ReadFrontmatter): void {
  if (startup.launch.startedAt !== undefined) return;
  for (const file of ["agent", "agents"].flatMap((name) => walk(startup.scan, `${folder.path}/${name}`))) {
    const markdown = file.name.endsWith(".md") ? readFrontmatter(file) : undefined;
    const wrong = markdown && wrongField(markdown.fields, AGENT);
    if (wrong) startup.fail(file.path, `${wrong} is not valid for an OpenCode agent`, lineOfKey(markdown, wrong));
  }
}
