// The files that a process holds open. It blocks, so it is for the disk threads.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { ANSWER_DEADLINE_MS, searchPath } from "../programs.ts";
import { hasProc, unlessGone } from "./proc.ts";
import { unescapeName } from "./ps-text.ts";

export interface OpenFile {
  path: string;
  /** Where its descriptor stands. */
  offset: number;
}

export function openFiles(pid: number, isWanted: (path: string) => boolean, usesProc = hasProc()): OpenFile[] {
  if (!usesProc) return fromLsof(pid).filter(({ path }) => isWanted(path));
  return (unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap((descriptor) => {
    const path = unlessGone(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
    const info = path && isWanted(path) && unlessGone(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "utf8"));
    return info ? { path, offset: Number(/^pos:\s*(\d+)/.exec(info)?.[1]) } : [];
  });
}

function fromLsof(pid: number): OpenFile[] {
  const options = { encoding: "utf8", timeout: ANSWER_DEADLINE_MS, env: { PATH: searchPath(process.env) } } as const;
  const { stdout } = spawnSync("lsof", ["-nPw", "-o", "-Ffon", "-p", `${pid}`], options);
  return Array.from((stdout ?? "").matchAll(/^f\d+\n(?:o(\w+)\n)?n(.*)$/gm), ([, offset = "0", name = ""]) => ({
    path: unescapeName(name),
    // Decimal after `0t`, and hexadecimal after `0x`.
    offset: Number(offset.replace(/^0t/, "")),
  }));
}
