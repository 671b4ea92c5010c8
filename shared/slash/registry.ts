import { canonicalKey } from "./line.ts";

/** Commands by canonical key. The first of a key wins, so add them in order of precedence. */
export class Registry<T extends { name: string }> {
  readonly #byKey = new Map<string, T>();

  constructor(commands: Iterable<T> = []) {
    for (const command of commands) this.add(command);
  }

  add(command: T): void {
    if (!this.get(command.name)) this.#byKey.set(canonicalKey(command.name), command);
  }

  get(name: string): T | undefined {
    return this.#byKey.get(canonicalKey(name));
  }

  list(): T[] {
    return [...this.#byKey.values()];
  }
}
