// Agents check their files against schemas, and refuse a whole file for one wrong field.
import * as z from "zod/mini";
import { type Fields, isFields } from "../files/values.ts";

type Schema = z.ZodMiniType;

/** A schema for each key that is checked. No key is required, and unknown ones are harmless. */
export type FieldSchemas = Readonly<Record<string, Schema>>;

/** Names the first field that is not valid. */
export type FieldCheck = (fields: Fields) => string | undefined;

/** The schemas are built when the first file needs them, since building all would slow every start. */
export function fieldCheck(build: () => FieldSchemas): FieldCheck {
  let schemas: Map<string, Schema> | undefined;
  return (fields) =>
    Object.keys(fields).find((key) => {
      schemas ??= new Map(Object.entries(build()));
      return schemas.get(key)?.safeParse(fields[key]).success === false;
    });
}

/** One schema for several keys, which are separated by spaces. */
export function each<Value extends Schema>(schema: Value, keys: string): Record<string, Value> {
  return Object.fromEntries(keys.split(" ").map((key) => [key, schema]));
}

export const optionalFields = (schemas: FieldSchemas): Schema => z.partial(z.object(schemas));
export const anyObject = (): Schema => z.custom(isFields);
export const anyList = (): Schema => z.array(z.unknown());
export const mapOf = (value: Schema): Schema => z.record(z.string(), value);
export const oneOrMany = (item: Schema): Schema => z.union([item, z.array(item)]);
export const matching = (pattern: RegExp): z.ZodMiniString => z.string().check(z.regex(pattern));
