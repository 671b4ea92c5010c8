// A whole `/files` request in a repository of 100,000 files, against git's own listing of them.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { reportRatio } from "./report.ts";
import { medians } from "./timing.ts";

const FILES = 100_000;
const PER_FOLDER = 20;

export async function files(onEnd) {
  const computer = machine(tempFolder(onEnd), onEnd);
  const cwd = join(computer.root, "project");
  for (let index = 0; index < FILES; index++) {
    const folder = join(cwd, `packages/part-${Math.floor(index / 1_000)}/src/module-${Math.floor(index / PER_FOLDER)}`);
    if (index % PER_FOLDER === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `handler-${index}.ts`), "");
  }
  const git = (...args) => execFileSync("git", args, { cwd, env: computer.env, maxBuffer: 2 ** 28 });
  git("init", "--quiet");
  git("add", ".");
  const relay = await computer.local(["--allow-run"], { cwd });

  for (const query of ["handler-4242", "s"]) {
    const { request, all, tracked } = await medians(
      {
        async request() {
          const { body } = await relay.get(`/session/here/files?query=${query}`);
          if (!body.files?.length) throw new Error(`Nothing was found: ${body.detail}`);
        },
        all: () => git("ls-files", "--cached", "--others", "--exclude-standard"),
        tracked: () => git("ls-files"),
      },
      { seconds: 5 },
    );
    reportRatio(`"${query}", against git ls-files with new files`, request, all, { atMost: 1.5 });
    reportRatio(`"${query}", against git ls-files of the index alone`, request, tracked);
  }
}
