const TOKEN = /\$(?:ARGUMENTS|([1-9]))/g;

/** Fills in `$ARGUMENTS` and `$1` to `$9`, in one pass, so a token inside an argument stays text. */
export function expand(body: string, args: string): string {
  const words = args.trim().split(/\s+/, 9);
  return body.replace(TOKEN, (_, position?: string) => (position ? (words[Number(position) - 1] ?? "") : args));
}

export function countTokens(body: string): number {
  return body.match(TOKEN)?.length ?? 0;
}
