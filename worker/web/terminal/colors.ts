// A terminal's colours, made legible. The desk's own palette is unknown, and may have been a light one.
import type { TextRun } from "../../../shared/screen.ts";

type Rgb = number[];

/** As `.terminal` in the styles. */
const BACKGROUND = "#16171a";
const FOREGROUND = "#e4e3df";
// biome-ignore format: the eight colours, and then their bright forms
const PALETTE = [
  "#16171a", "#f07870", "#6fcf8a", "#e5c069", "#7aabff", "#d68cf0", "#5cc9d6", "#d0cfcb",
  "#8b8f99", "#ff9a92", "#92e6a9", "#f5d98c", "#a3c5ff", "#e7b0fa", "#8ae2ec", "#ffffff",
];
/** WCAG's level AA, with a margin for rounding. */
const LEAST_CONTRAST = 4.6;

export function styleOf({
  color = FOREGROUND,
  background = BACKGROUND,
  bold,
  dim,
  inverse,
}: TextRun): Record<string, string> {
  const paper = rgbOf(inverse ? color : background);
  let ink = mix(rgbOf(inverse ? background : color), paper, dim ? 0.4 : 0);
  const extreme = luminance(paper) > 0.179 ? [0, 0, 0] : [255, 255, 255];
  for (let step = 0; step < 20 && contrast(ink, paper) < LEAST_CONTRAST; step++) ink = mix(ink, extreme, 0.15);
  return { color: `rgb(${ink})`, background: `rgb(${paper})`, fontWeight: bold ? "bold" : "" };
}

function rgbOf(color: number | string): Rgb {
  if (typeof color === "string") return [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  if (color < 16) return rgbOf(PALETTE[color] ?? FOREGROUND);
  // Then come a cube of six levels a side, and a ramp of greys.
  if (color >= 232) return Array(3).fill(8 + 10 * (color - 232));
  return [36, 6, 1].map((size) => Math.floor((color - 16) / size) % 6).map((level) => level && 55 + 40 * level);
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return from.map((value, channel) => Math.round(value + ((to[channel] ?? 0) - value) * share));
}

function contrast(a: Rgb, b: Rgb): number {
  const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminance(color: Rgb): number {
  const [red = 0, green = 0, blue = 0] = color.map((value) =>
    value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
