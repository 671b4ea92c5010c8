// Trees far past the limits, listed by the command line under a small heap.
import { linkSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_DEPTH, MAX_READS } from "../../agent/files/scan.ts";
import { LIST_DEADLINE_MS } from "../../shared/limits.ts";
import { writeFiles } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { fileText, PLACES } from "./layouts.ts";
import { check, figure, finish, HEAP_LIMIT, root, short, times, withProcess } from "./scenario.ts";

/** Writing the trees is what takes the time. */
const FACTOR = short ? 1.3 : 10;
const ENTRIES = Math.round(FACTOR * MAX_READS);
const ORIGINALS = 100;
/** Their descriptions come to more than the heap holds. */
const WORDY_FILES = 6_000;
/** Just under the longest frontmatter that is parsed. */
const LONG_DESCRIPTION = "word ".repeat(12_000);

function write(folder, place, name, text = fileText(place, name, "A command")) {
  const path = join(folder, place.path(name));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Entries that share an original's content are many times quicker to make and to remove. */
function copy(original, folder, place, name) {
  const path = join(folder, place.path(name));
  if (place.type === "skill") mkdirSync(dirname(path));
  linkSync(original, path);
}

/** Each fills `folder`. Unless it `fits`, the listing must say that it was cut. */
const SHAPES = {
  wide: {
    grow(folder, place) {
      const originals = times(ORIGINALS, (index) => write(folder, place, `c${index}`));
      for (let index = ORIGINALS; index < ENTRIES; index++) {
        const original = originals[index % ORIGINALS];
        if (place.type === "skill") symlinkSync(basename(dirname(original)), join(folder, `c${index}`));
        else copy(original, folder, place, `c${index}`);
      }
    },
  },
  deep: {
    // Elsewhere the agent's own search ends sooner than slashwire's, so nothing that works is missing.
    fits: ({ folder }) => !/(claude|opencode|gemini)\/commands|(opencode|pi\/agent)\/skills/.test(folder),
    grow(folder, place) {
      write(join(folder, "down/".repeat(10 * MAX_DEPTH)), place, "bottom");
    },
  },
  wordy: {
    isSlow: true,
    fits: () => true,
    grow(folder, place) {
      const original = write(folder, place, "c", fileText(place, "c", LONG_DESCRIPTION));
      for (let index = 0; index < WORDY_FILES; index++) copy(original, folder, place, `c${index}`);
    },
  },
  huge: {
    fits: () => true,
    grow: (folder, place) => truncateSync(write(folder, place, "huge", "---\ndescription: "), 2 ** 30),
  },
};

async function list(place, tree, label) {
  const folder = writeFiles(join(root, label.replace(/\W+/g, "-")), { project: { directory: true } });
  const link = join(folder, "home", place.folder);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(tree, link);
  const startedAt = performance.now();
  const { code, stdout, stderr } = await machine(folder, withProcess, { NODE_OPTIONS: HEAP_LIMIT }).run([
    ...["list", "project", "--json", "--agent", place.kind, "--surface", place.surface],
  ]);
  const ms = performance.now() - startedAt;
  check(code === 0, `${label}: ${/FATAL.*/.exec(stderr)?.[0] ?? stderr.slice(-300)}`);
  return { ms, listing: code === 0 ? JSON.parse(stdout) : undefined };
}

let [listings, cuts, slowestMs] = [0, 0, 0];
for (const [name, shape] of Object.entries(SHAPES).filter(([, { isSlow }]) => !(short && isSlow))) {
  for (const [type, places] of Map.groupBy(PLACES, ({ type }) => type)) {
    const tree = join(root, `${name}-${type}`);
    write(tree, places[0], "a-sound");
    shape.grow(tree, places[0]);
    for (const place of places) {
      const label = `a ${name} tree in ${place.label}`;
      const { ms, listing } = await list(place, tree, label);
      if (!listing) continue;
      check(ms < LIST_DEADLINE_MS, `${label} took ${figure(ms)} ms`);
      check(listing.truncated || shape.fits?.(place), `${label} was not marked as cut`);
      check(
        listing.commands.some(({ source }) => source === "builtin"),
        `${label} lost the built-ins`,
      );
      const hasSound = listing.commands.some(({ name }) => name.endsWith("a-sound"));
      check(hasSound || listing.truncated, `${label} lost a sound file, and did not say so`);
      listings++;
      cuts += Number(listing.truncated === true);
      slowestMs = Math.max(slowestMs, ms);
    }
  }
}

finish(
  `${listings} listings of up to ${figure(ENTRIES)} files and ${10 * MAX_DEPTH} levels under a 256 MB heap, ` +
    `${cuts} marked as cut; slowest ${figure(slowestMs)} ms`,
);
