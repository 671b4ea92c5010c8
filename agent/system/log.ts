/** One line an event, on stderr. Fields never hold a token, a prompt, arguments or a screen. */
export function log(event: string, fields: Record<string, string | number | boolean | undefined> = {}): void {
  const details = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  process.stderr.write(`${new Date().toISOString()} ${event}${details.join("")}\n`);
}
