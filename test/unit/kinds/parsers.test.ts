import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parsePlainSkillYaml, parseSkillYamlInFull } from "../../../agent/kinds/codex/yaml.ts";
import { parseInFull, parseStringsOnly } from "../../../agent/kinds/gemini/toml.ts";
import { frontmatter } from "../../agents/conformance/loose-markdown.ts";
import { commandFile } from "../../support/written-toml.ts";

const seed = Number(process.env.SEED ?? 1);

/** `used` picks what a listing takes from the parsed value. */
async function expectAgreement(texts, fast, full, used) {
  const outcome = ({ value, fault }) => JSON.stringify(fault ? "fault" : used(value));
  const answered = (await fc.sample(fc.noBias(texts), { seed, numRuns: 5_000 })).filter(fast);
  expect(answered.filter((text) => outcome(fast(text)) !== outcome(full(text))).slice(0, 10)).toEqual([]);
  expect(answered.length).toBeGreaterThan(1_000);
}

test("wherever the fast path reads a Gemini command, the TOML parser agrees", () =>
  expectAgreement(
    commandFile,
    (text) => parseStringsOnly(Buffer.from(text)),
    parseInFull,
    ({ prompt, description }) => [typeof prompt, description],
  ));

test("wherever the fast path reads a Codex skill, the YAML parser agrees", () =>
  expectAgreement(frontmatter, parsePlainSkillYaml, parseSkillYamlInFull, ({ name, description }) => [
    name,
    description?.trim(),
  ]));

test("an alias in a Codex skill needs an anchor before it", () => {
  const aliases = "list: &list [a]\ntext: &text Shared\ndescription: *text\nagain: *list";
  expect(parseSkillYamlInFull(aliases).value.description).toBe("Shared");
  expect(parseSkillYamlInFull("name: a\ndescription: *text\ntext: &text Late").fault.line).toBe(2);
});
