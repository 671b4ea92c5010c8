import { expect, onTestFinished } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";

export const PATIENTLY = { timeout: 40_000, interval: 100 };

/** A machine that lasts for one test. */
export function newMachine(files = {}, variables = {}) {
  return machine(writeFiles(tempFolder(onTestFinished), files), onTestFinished, variables);
}

/** Joins `host` to the owner's relay, through `address` if one is given. */
export async function joinHost(owner, host, name, address = undefined) {
  const { link } = await owner.json(["invite", name]);
  await host.json(["join", address ? address + link.slice(link.indexOf("/#")) : link]);
}

export const connections = (process) => process.output.stderr.match(/ connected /g)?.length ?? 0;

/** Starts `slashwire connect`, and resolves once the hub has welcomed it. */
export async function connectHost(host) {
  const process = host.start(["connect"]);
  await expect.poll(() => process.output.stderr, PATIENTLY).toContain(" connected ");
  return process;
}

export const ownNames = ({ body }) =>
  body.commands.filter(({ source }) => source !== "builtin").map(({ name }) => name);
