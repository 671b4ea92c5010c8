const FIRST_DELAY_MS = 100;
/** With the handshake, this still brings a host back within 2 s of its relay. */
const PROMPT_DELAY_MS = 1_500;
const LONGEST_DELAY_MS = 60_000;
/** About half a minute of prompt retries, which outlasts a deploy. */
const PROMPT_REFUSALS = 25;

/**
 * The wait before the next attempt. One that never reached the relay costs nothing, so those stay prompt.
 * One that was answered counts against the account's daily requests, so a long run of `refusals` slows down.
 */
export function retryDelay(failures: number, refusals: number): number {
  const longest = Math.min(PROMPT_DELAY_MS * 2 ** Math.max(0, refusals - PROMPT_REFUSALS), LONGEST_DELAY_MS);
  // Jitter keeps the hosts of a restarted relay from arriving together.
  return Math.min(FIRST_DELAY_MS * 2 ** failures, longest) * (0.5 + Math.random() / 2);
}
