// Agents check their files against schemas, and refuse a whole file for one wrong field.
import { type Fields, isFields } from "../files/values.ts";

export type Shape = (value: unknown) => boolean;
export type Shapes = Readonly<Record<string, Shape>>;

export const text: Shape = (value) => typeof value === "string";
export const flag: Shape = (value) => typeof value === "boolean";

export const matching =
  (pattern: RegExp): Shape =>
  (value) =>
    typeof value === "string" && pattern.test(value);
export const oneOf =
  (...allowed: unknown[]): Shape =>
  (value) =>
    allowed.includes(value);
export const either =
  (...shapes: Shape[]): Shape =>
  (value) =>
    shapes.some((shape) => shape(value));
export const listOf =
  (item: Shape): Shape =>
  (value) =>
    Array.isArray(value) && value.every(item);
export const oneOrMany = (item: Shape): Shape => either(item, listOf(item));
export const mapOf =
  (item: Shape): Shape =>
  (value) =>
    isFields(value) && Object.values(value).every(item);

/** One shape for several keys, which are separated by spaces. */
export const each = (shape: Shape, keys: string): Shapes =>
  Object.fromEntries(keys.split(" ").map((key) => [key, shape]));

export function object(shapes: Shapes, ...required: string[]): Shape {
  return (value) => isFields(value) && required.every((key) => key in value) && !wrongField(value, shapes);
}

/** The first field that is present and has the wrong shape. Unknown fields are harmless. */
export function wrongField(fields: Fields, shapes: Shapes): string | undefined {
  return Object.keys(fields).find((key) => Object.hasOwn(shapes, key) && !shapes[key]?.(fields[key]));
}
