// Picks single options out of an agent's arguments, without knowing the rest of its command line.

export function hasFlag(args: readonly string[], ...names: string[]): boolean {
  return beforeDashes(args).some((arg) => names.includes(arg));
}

/** The value of each `--name value` and `--name=value`, in order. */
export function optionValues(args: readonly string[], ...names: string[]): string[] {
  return collect(args, names, (following) => following.slice(0, 1));
}

/** The same for an option that takes every word up to the next option: `--name a b`. */
export function optionLists(args: readonly string[], ...names: string[]): string[] {
  return collect(args, names, (following) => {
    const end = following.findIndex((word) => word.startsWith("-"));
    return end === -1 ? following : following.slice(0, end);
  });
}

function collect(args: readonly string[], names: string[], take: (following: string[]) => string[]): string[] {
  return beforeDashes(args).flatMap((arg, index, words) => {
    if (names.includes(arg)) return take(words.slice(index + 1));
    const name = names.find((candidate) => arg.startsWith(`${candidate}=`));
    return name === undefined ? [] : [arg.slice(name.length + 1)];
  });
}

function beforeDashes(args: readonly string[]): readonly string[] {
  const dashes = args.indexOf("--");
  return dashes === -1 ? args : args.slice(0, dashes);
}
