const figure = (value) => `${Number(value.toPrecision(3))}`;

/** Prints one figure, and whether it meets its target, if it has one. */
export function report(what, value, unit, { atMost, atLeast, note = "" } = {}) {
  const target = atMost ?? atLeast;
  const isMet = atMost === undefined ? value >= atLeast : value <= atMost;
  const verdict = target === undefined ? "" : `${atMost ? "≤" : "≥"} ${target}${unit} ${isMet ? "met" : "MISSED"}`;
  console.log(`  ${what.padEnd(58)}${(figure(value) + unit).padStart(10)}  ${verdict.padEnd(16)}${note}`.trimEnd());
}

/** Prints one time as a multiple of another from the same run. */
export function reportRatio(what, milliseconds, baseline, target = {}) {
  report(what, milliseconds / baseline, "×", {
    ...target,
    note: `${figure(milliseconds)} ms / ${figure(baseline)} ms`,
  });
}
