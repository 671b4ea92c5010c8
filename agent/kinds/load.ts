import type { Kind } from "./kind.ts";

/** One kind without the others, since loading the whole registry takes longer than `slashwire list` does. */
export async function loadKind(name: string | undefined): Promise<Kind | undefined> {
  try {
    return name ? (await import(`./${name}/index.ts`))[name] : undefined;
  } catch {
    return undefined;
  }
}
