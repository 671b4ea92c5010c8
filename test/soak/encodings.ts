// Files as other editors and other languages write them must give what clean ones give.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readCases } from "../support/cases.ts";
import { writeFiles } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { filePath, fileText, PLACES } from "./layouts.ts";
import { check, finish, root, withProcess } from "./scenario.ts";

const crlf = (text) => text.replaceAll("\n", "\r\n");
const SAVED_WITH = {
  LF: { save: (text) => text },
  CRLF: { save: crlf },
  "a BOM": { save: (text) => `\uFEFF${text}`, hasBom: true },
  "a BOM and CRLF": { save: (text) => `\uFEFF${crlf(text)}`, hasBom: true },
};

const DESCRIPTIONS = {
  plain: "Review the diff",
  café: "Révise le résumé à l’écran",
  decomposed: "Cafe\u0301 cre\u0300me",
  проверка: "Проверить изменения",
  翻訳: "差分を翻訳する",
  مراجعة: "راجع التغييرات",
  समीक्षा: "बदलावों की समीक्षा करें",
  emoji: "Ship it 🚀",
};

/** Where the real agent treats such a file differently, with the recorded case that shows it. */
const REJECTS_BOM = { case: "crlf-and-bom", in: ({ kind, type }) => kind === "codex" || type === "toml" };
const DROPS_NAME = { case: "untypeable-names", in: ({ kind }) => kind === "codex" };
const MANGLES_NAME = { case: "command-names", in: ({ type }) => type === "toml" };

function applies(exception, place) {
  if (!exception.in(place)) return false;
  const isRecorded = readCases(place.kind).some(({ name }) => name === exception.case);
  return check(isRecorded, `${place.kind} has no recorded case ${exception.case}`);
}

const byName = (pairs) => pairs.toSorted(([a], [b]) => (a < b ? -1 : 1));
let folders = 0;

/** A machine whose own path is not ASCII either. */
function machineWith(files) {
  const folder = writeFiles(join(root, `${folders++}-Zoë-机器`), { project: { directory: true }, ...files });
  return machine(folder, withProcess);
}

async function listed(host, kind, surface) {
  const { commands } = await host.json(["list", "project", "--agent", kind, "--surface", surface]);
  const fromFiles = commands.filter(({ scope }) => scope !== undefined);
  return byName(fromFiles.map(({ name, description }) => [name.replace(/^skill:/, ""), description]));
}

function expectSame(actual, expected, label) {
  check(isDeepStrictEqual(actual, expected), `${label} gave ${JSON.stringify(actual)}`);
}

async function checkCommands(place, how, { save, hasBom }) {
  const pairs = Object.entries(DESCRIPTIONS);
  const files = pairs.map(([name, description]) => [filePath(place, name), save(fileText(place, name, description))]);
  const expected = pairs
    .filter(([name]) => !(hasBom && applies(REJECTS_BOM, place)) && !(/\W/.test(name) && applies(DROPS_NAME, place)))
    .map(([name, description]) => [applies(MANGLES_NAME, place) ? name.replace(/\W/g, "_") : name, description]);
  const actual = await listed(machineWith(Object.fromEntries(files)), place.kind, place.surface);
  expectSame(actual, byName(expected), `${place.label} with ${how}`);
}

async function checkConfig(how, { save }) {
  const folder = "{root}/Vorlagen für 命令";
  const host = machineWith({
    "Vorlagen für 命令/café.md": "Révise",
    "state/config.json": save(`${JSON.stringify({ format: 1, command_folders: [folder] }, null, 2)}\n`),
  });
  expectSame(await listed(host, "claude", "runner"), [["café", "Révise"]], `a config with ${how}`);
  await host.run(["allow-run", "on"]);
  const { allow_run, command_folders } = JSON.parse(readFileSync(join(host.root, "state/config.json"), "utf8"));
  expectSame(
    [allow_run, command_folders],
    [true, [folder.replace("{root}", host.root)]],
    `rewriting a config with ${how}`,
  );
}

const ways = Object.entries(SAVED_WITH);
for (const place of PLACES) await Promise.all(ways.map((way) => checkCommands(place, ...way)));
await Promise.all(ways.map((way) => checkConfig(...way)));

finish(
  `${Object.keys(DESCRIPTIONS).length} names and descriptions in ${PLACES.length} folders, and the host's config, ` +
    `each saved in ${ways.length} ways`,
);
