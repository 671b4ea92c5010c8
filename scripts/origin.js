// Where another machine can install this code from, for `slashwire invite` to print.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** A git URL as npm takes it, or "" if none is known. */
export function findOrigin() {
  // While npm builds a git dependency, this lists the URLs that it is building, the innermost last.
  const building = process.env._PACOTE_NO_PREPARE_?.split("\n").at(-1);
  if (building) return toNpmUrl(building);
  // Without this, git would answer for a repository further up.
  if (!existsSync(".git")) return "";
  return toNpmUrl(spawnSync("git", ["remote", "get-url", "origin"], { encoding: "utf8" }).stdout?.trim() ?? "");
}

/**
 * Leaves out credentials, since it is printed. A plain path is of no use to another machine.
 * @param {string} remote
 */
export function toNpmUrl(remote) {
  const address = remote.replace(/^git\+/, "").replace(/^([\w.-]+@[\w.-]+):\/?/, "ssh://$1/");
  if (!/^(https?|ssh|git|file):\/\//.test(address) || !URL.canParse(address)) return "";
  const url = new URL(address);
  url.password = "";
  url.search = "";
  if (url.protocol !== "ssh:") url.username = "";
  return `${url.protocol === "git:" ? "" : "git+"}${url.href.replaceAll("'", "%27")}`;
}
