// Feeds mutated input to every parser that reads what others wrote. `npm run soak -- fuzz --seed N` tries other input.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expand } from "../../agent/commands/workspace/template.ts";
import { MAX_SCAN_MS } from "../../agent/files/scan.ts";
import { ApiError } from "../../shared/errors.ts";
import { decodeFrame, decodeReply, encodeFrame, encodeReply, HostFrame, HubFrame } from "../../shared/frames.ts";
import { MAX_COMMANDS } from "../../shared/limits.ts";
import { Listing } from "../../shared/listing.ts";
import { parseLine } from "../../shared/slash/line.ts";
import { writeFiles } from "../support/files.ts";
import { listNative, listRunner, toListing } from "../support/listing.ts";
import { filePath, fileText, PLACES } from "./layouts.ts";
import { mutate } from "./mutate.ts";
import { check, choices, figure, finish, root, seed, short } from "./scenario.ts";

const TEXT_INPUTS = short ? 10_000 : 100_000;
const FILE_INPUTS = short ? 300 : 3_000;
/** Processor time, which a busy machine does not stretch. */
const HANG_MS = MAX_SCAN_MS / 2;
const SETTINGS = { allow_run: false, command_folders: [], mcp_servers: {} };

const id = "01234567-89ab-cdef-0123-456789abcdef";
const FRAMES = [
  { type: "hello", version: "1.0.0", can_run: true },
  { type: "confirm", id },
  { type: "request", id, operation: "commands", input: { pane: "w1:p1" }, device: "phone", accepts_gzip: true },
  { type: "verdict", id, verdict: "proceed" },
  { type: "refusal", detail: "No." },
].map(encodeFrame);
const REPLY = Buffer.from(encodeReply({ id, status: 200, gzipped: false, body: Buffer.from("{}") })).toString("latin1");
const LINES = ["/review src/main.ts --fix", "/git:pr: $1 two\nlines", "  /Think_hard"];

const aliasLevel = (name, below) => `${name}: &${name} [${Array(9).fill(below).join(", ")}]\n`;
const ALIAS_BOMB = [..."bcdefghi"].map((name, index) => aliasLevel(name, `*${"abcdefgh"[index]}`)).join("");
const MARKDOWN = [
  "---\nname: fuzzed\ndescription: Review the diff\nargument-hint: [a] [b] | --c\n---\n# Title\nUse $1.\n",
  '---\r\nname: "fuzzed"\r\ndescription: >\r\n  Folded: text\r\n  goes on\r\nallowed-tools: Read, Bash(git add)\r\n---\r\n',
  "---\nname: fuzzed\ndescription: 'It''s quoted'\npaths:\n  - src/**\nmetadata:\n  a: {b: [1, 2]}\nmodel: big\n---\nBody\n",
  `---\n${aliasLevel("a", "x")}${ALIAS_BOMB}name: fuzzed\ndescription: Bomb\nargument-hint: *i\nmodel: *i\n---\nBody\n`,
  "---\nname: &n [*n]\ndescription: &d {a: *d}\nargument-hint: &h [*h, *h]\n---\nBody\n",
  "---js\n{ name: 'fuzzed', description: process.exit(1) }\n---\nBody\n",
  "# No frontmatter\n\nOnly a body.\n",
];
const TOML = [
  'description = "Review \\u00e9"\nprompt = """\nUse {{args}}.\n"""\n',
  "# Note\nprompt = '''a'''\ndescription = 'b'\n[table]\nlist = [1, [2], { a = 2027-01-01 }]\n",
];

/** Undefined if `read` refused the input in the documented way. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof ApiError && error.code === "bad_request") return undefined;
    throw error;
  }
}

function readFrame(text) {
  const frames = [HostFrame, HubFrame].map((schema) => unlessRefused(() => decodeFrame(schema, text)));
  const frame = frames.find(Boolean);
  if (frame) assert.equal(frame.type, JSON.parse(text).type);
  return frame !== undefined;
}

function readReply(text) {
  const bytes = Buffer.from(text, "latin1");
  const reply = unlessRefused(() => decodeReply(bytes));
  // The hub makes a Response of it, which throws for some statuses.
  if (reply) assert.equal(new Response(reply.body, reply).status, bytes.readUInt16BE(2));
  return reply !== undefined;
}

function readLine(text) {
  const line = parseLine(text);
  if (!line) return false;
  assert.match(line.typedName, /^[^\s/]\S*$/);
  assert.ok(text.trim().startsWith(`/${line.typedName}`) && text.trim().endsWith(line.args));
  assert.equal(expand("<$ARGUMENTS>", line.args), `<${line.args}>`);
  return true;
}

/** Reads through the kind's whole lister. A file may cost itself, but never silently the sound one beside it. */
function fileReader(place, index) {
  const folder = writeFiles(join(root, `${index}`), {
    project: { directory: true },
    [filePath(place, "a-sound")]: fileText(place, "a-sound", "Sound"),
    [filePath(place, "fuzzed")]: "",
  });
  const launch = { cwd: join(folder, "project"), args: [], env: { HOME: join(folder, "home") } };
  return async (text) => {
    writeFileSync(join(folder, filePath(place, "fuzzed")), text);
    process.env.HOME = launch.env.HOME;
    const found =
      place.surface === "runner" ? await listRunner(place.kind, launch, SETTINGS) : listNative(place.kind, launch);
    const { commands } = Listing.parse(toListing("here", place.kind, found, MAX_COMMANDS));
    // The real OpenCode exits at a command with a field of the wrong type, so then none of its commands works.
    const stopsAgent =
      place.kind === "opencode" && found.skipped.some(({ detail }) => detail.includes("does not start"));
    assert.ok(
      stopsAgent || found.cut || commands.some(({ description }) => description === "Sound"),
      `the sound file was lost: ${found.skipped.at(-1)?.detail}`,
    );
    assert.ok(JSON.stringify(commands).length < 20_000 + 6 * text.length, "the listing outgrew the file");
    return found.entries.some(({ path }) => path?.endsWith(place.path("fuzzed")));
  };
}

const TARGETS = [
  { label: "frames", samples: FRAMES, count: TEXT_INPUTS, read: readFrame },
  { label: "replies", samples: [REPLY], count: TEXT_INPUTS, read: readReply },
  { label: "slash lines", samples: LINES, count: TEXT_INPUTS, read: readLine },
  ...PLACES.map((place, index) => ({
    label: place.label,
    samples: place.type === "toml" ? TOML : MARKDOWN,
    count: FILE_INPUTS,
    read: fileReader(place, index),
  })),
];

let [inputs, accepted, slowestMs] = [0, 0, 0];
for (const [stream, { label, samples, count, read }] of TARGETS.entries()) {
  const random = choices(stream);
  const acceptedBefore = accepted;
  for (let index = 0; index < count; index++, inputs++) {
    const sample = index % samples.length;
    const { text, steps } = mutate(random, samples[sample]);
    const input = `${label}, sample ${sample} after ${JSON.stringify(steps)}`;
    const before = process.threadCpuUsage();
    try {
      accepted += Number(await read(text));
    } catch (error) {
      check(false, `${input}: ${error.message.slice(0, 200)}`);
    }
    const { user, system } = process.threadCpuUsage(before);
    const ms = (user + system) / 1000;
    check(ms < HANG_MS, `${input}: took ${figure(ms)} ms`);
    slowestMs = Math.max(slowestMs, ms);
  }
  check(accepted > acceptedBefore, `${label}: no input was accepted, so little of the parser ran`);
}

finish(
  `${figure(inputs)} inputs from seed ${seed} to ${TARGETS.length} parsers, ${figure(accepted)} accepted; ` +
    `slowest ${figure(slowestMs)} ms of processor time`,
);
