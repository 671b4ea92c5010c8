/** The version within such text as `tmux 3.3a` or `next-3.6`. */
export function versionIn(text: string): string | undefined {
  return /\d+(\.\d+)+[a-z]?/.exec(text)?.[0];
}

/** A version with no number, such as `master`, is taken to be new. */
export function isOlder(version: string, than: string): boolean {
  const parts = (versionIn(version) ?? than).split(".").map((part) => Number.parseInt(part, 10));
  const differences = than.split(".").map((part, index) => (parts[index] ?? 0) - Number(part));
  return (differences.find(Boolean) ?? 0) < 0;
}
