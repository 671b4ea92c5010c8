import type { Kind } from "../kinds/kind.ts";
import { UserError } from "../system/user-error.ts";

/** The kind that `--agent` names. Loading all five through the registry takes longer than a listing. */
export async function loadKind(name: string): Promise<Kind> {
  try {
    return (await import(`../kinds/${name}/index.ts`))[name];
  } catch {
    const { KINDS } = await import("../kinds/registry.ts");
    throw new UserError(`--agent must be one of ${KINDS.map((kind) => kind.name).join(", ")}.`);
  }
}
