import { findKind, KINDS } from "../kinds/registry.ts";
import { UserError } from "../user-error.ts";

export function checkKind(name: string): void {
  if (!findKind(name)) throw new UserError(`--agent must be one of ${KINDS.map((kind) => kind.name).join(", ")}.`);
}
