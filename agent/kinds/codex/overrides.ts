// The layer of configuration that Codex's arguments make.
import { optionValues } from "../../files/launch.ts";
import { mergeSettings } from "../../files/settings.ts";
import { asFields, type Fields } from "../../files/values.ts";
import { parseToml } from "../../system/parsers.ts";

/** Codex also takes `-cvalue` and `-c=value` for `-c value`. */
export function separated(args: readonly string[]): string[] {
  return args.flatMap((arg) => /^(-[cCp])=?(.+)/s.exec(arg)?.slice(1) ?? arg);
}

/** Whatever their order, `--enable` beats `-c`, and `--disable` beats both. */
export function overridesIn(args: readonly string[]): Fields {
  return mergeSettings(
    [
      ...optionValues(args, "--config", "-c"),
      ...optionValues(args, "--enable").map((feature) => `features.${feature}=true`),
      ...optionValues(args, "--disable").map((feature) => `features.${feature}=false`),
    ].map(toTable),
  );
}

/** The key is split at every dot, quoted or not. A value that is not TOML is text. */
function toTable(assignment: string): Fields {
  const [, key = "", text = ""] = /^([^=]*)=(.*)$/s.exec(assignment) ?? [];
  const value = asFields(parseToml(`value = ${text}`).value).value ?? text.trim();
  const keys = key.trim().split(".");
  return asFields(keys.reduceRight((inner, name) => ({ [name]: inner }), value));
}
