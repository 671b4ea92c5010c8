// From the disk to the reply's JSON, in this process.

import { tempFolder } from "../support/files.ts";
import { listNative, toListing } from "../support/listing.ts";
import { reportRatio } from "./report.ts";
import { medians } from "./timing.ts";
import { KINDS, SIZES, writeTree } from "./trees.ts";

export async function discovery(onEnd) {
  for (const kind of KINDS) {
    const tasks = {};
    for (const size of SIZES) {
      const { launch, floor } = writeTree(tempFolder(onEnd), kind, size);
      const list = () => JSON.stringify(toListing("here", kind, listNative(kind, launch), Number.POSITIVE_INFINITY));
      const listed = JSON.parse(list()).commands.filter(({ source }) => source !== "builtin").length;
      // Some kinds reject the third of the files whose hint is not YAML.
      if (floor() !== size || listed < size / 2) throw new Error(`${kind} lists ${listed} of ${size} files.`);
      tasks[size] = { floor, list };
    }

    for (const size of SIZES) {
      const { list, floor } = await medians(tasks[size], { seconds: 3 });
      const atMost = size === 250 ? ({ claude: 3 }[kind] ?? 5) : undefined;
      reportRatio(`${kind}, ${size} files, against the floor`, list, floor, { atMost });
    }
    const { small, large } = await medians({ small: tasks[250].list, large: tasks[2_500].list }, { seconds: 3 });
    reportRatio(`${kind}, 2500 files against 250`, large, small, { atMost: 11 });
  }
}
