import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { expect, test, vi } from "vitest";
import { Unreachable } from "../../agent/host/hub-client.ts";
import { onceLive } from "../../agent/setup/deploy.ts";
import { toNpmUrl } from "../../scripts/origin.js";
import { VERSION } from "../../shared/version.ts";

vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));
vi.mock("../../wrangler.toml", () => ({ default: "" }));

test("an address that never goes live is explained, with the last failure", async () => {
  const step = () => Promise.reject(new Unreachable("getaddrinfo ENOTFOUND"));
  await expect(onceLive(step)).rejects.toThrow(/uploaded.*subdomain.*again.*\ngetaddrinfo ENOTFOUND/);
});

test.for([
  ["git@example.test:me/slashwire.git", "git+ssh://git@example.test/me/slashwire.git"],
  ["https://me:secret@example.test/slashwire.git", "git+https://example.test/slashwire.git"],
  ["git+https://token@example.test/slashwire.git#abc", "git+https://example.test/slashwire.git#abc"],
  ["/home/me/slashwire", ""],
])("the origin %s is printed as %j", ([remote, printed]) => {
  expect(toNpmUrl(remote)).toBe(printed);
});

test("the Herdr plugin has this release's version", () => {
  expect(parse(readFileSync("herdr-plugin.toml", "utf8")).version).toBe(VERSION);
});
