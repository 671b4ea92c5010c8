// What devices ask of hosts, and what must be true of each answer.
import { setTimeout as pause } from "node:timers/promises";
import { PANE } from "./host.ts";
import { NO_REPLY } from "./relay.ts";
import { check, choices, times } from "./scenario.ts";

const RETRY_AFTER_MS = 700;
const MAX_TRIES = 5;
const PASSING_ERRORS = ["link_lost", "host_offline", "deadline", "rate_limited", NO_REPLY];
/** A host that is killed while typing leaves a draft, or a key whose outcome it cannot know. */
const RUN_ERRORS = ["draft_present", "command_failed", "pane_not_ready"];

export function traffic(relay, devices) {
  const { oneIn, pick } = choices(1);
  /** Each is `{code, ms, isRun}`. */
  const replies = [];
  const runs = [];
  const waiting = new Map();
  let sent = 0;

  async function ask(host, token, path, options = {}) {
    sent++;
    waiting.set(host, (waiting.get(host) ?? 0) + 1);
    const reply = await relay.request(token, `/hosts/${host.name}${path}`, options);
    waiting.set(host, waiting.get(host) - 1);
    const isRun = options.body !== undefined;
    replies.push({ code: reply.code, ms: reply.ms, isRun });
    check(
      ["ok", ...PASSING_ERRORS, ...(isRun ? RUN_ERRORS : [])].includes(reply.code),
      `${host.name}${path} got ${reply.code}, which no fault explains: ${reply.body.detail}`,
    );
    return reply;
  }

  /** A listing ignores an unknown session and echoes it, which ties the reply to this one request. */
  async function listCommands(host) {
    const pane = `request-${sent}/${PANE}`;
    const { code, body } = await ask(host, pick(devices), `/commands?pane=${pane}`);
    const isOwn = body.pane === pane && body.commands[0].name === `on-${host.name}`;
    check(code !== "ok" || isOwn, `${pane} of ${host.name} got another's listing`);
    return code;
  }

  async function listPanes(host) {
    const { code, body } = await ask(host, pick(devices), "/panes");
    // A Herdr that is slow to answer costs its own panes.
    check(code !== "ok" || body.panes.every(({ cwd }) => cwd === host.project), `${host.name} got another's panes`);
  }

  /** With a key it repeats freely: at once, after any error and after success. Without, only if nothing was typed. */
  async function run(host, hasKey = !oneIn(4)) {
    const text = `run ${runs.length} here`;
    const [token, isPrompt, isEager] = [pick(devices), oneIn(2), hasKey && oneIn(3)];
    const body = isPrompt ? { text } : { command: `on-${host.name}`, arguments: text };
    const record = { host, line: isPrompt ? text : `/on-${host.name} ${text}`, answers: [] };
    runs.push(record);

    async function send() {
      const path = `/session/${PANE}/${isPrompt ? "prompt" : "command"}`;
      const reply = await ask(host, token, path, { body, headers: hasKey ? { "idempotency-key": text } : {} });
      const mayHaveTyped = reply.code === NO_REPLY || reply.body.may_have_typed === true;
      check(reply.code !== "ok" || reply.body.info.path.cwd === host.project, `${text} got another host's reply`);
      record.answers.push({ code: reply.code, mayHaveTyped, replayed: reply.body.replayed });
      return PASSING_ERRORS.includes(reply.code) && (hasKey || !mayHaveTyped);
    }

    async function persist() {
      for (let tries = 1; (await send()) && tries < MAX_TRIES; tries++) await pause(RETRY_AFTER_MS * tries);
    }
    await Promise.all(times(isEager ? 2 : 1, persist));
    if (hasKey) await send();
    return record.answers[0].code;
  }

  /** Holds what each agent received against what the devices were told. */
  function checkRuns(hosts) {
    const lines = hosts.flatMap((host) => host.submitted.map((line) => ({ host, line })));
    const typed = Map.groupBy(lines, ({ line }) => line);
    for (const { host, line, answers } of runs) {
      const places = typed.get(line) ?? [];
      const story = `"${line}" (${answers.map(({ code }) => code).join(", ")})`;
      typed.delete(line);
      check(places.length <= 1, `${story} was typed ${places.length} times`);
      check(
        places.every((place) => place.host === host),
        `${story} was typed on the wrong host`,
      );
      if (answers.some(({ code }) => code === "ok")) check(places.length > 0, `${story} was never typed`);
      else if (places.length > 0)
        check(
          answers.some(({ mayHaveTyped }) => mayHaveTyped),
          `${story} was typed unsaid`,
        );
    }
    for (const line of typed.keys()) check(false, `"${line}" was typed, and nobody sent it`);
    const replays = runs.flatMap(({ answers }) => answers).filter(({ replayed }) => replayed).length;
    return { runs: runs.length, typed: lines.length, replays };
  }

  return {
    ...{ replies, listCommands, run, checkRuns },
    sent: () => sent,
    waitingFor: (hosts) => [...hosts].reduce((sum, host) => sum + (waiting.get(host) ?? 0), 0),
    askAnything(hosts) {
      const host = pick(hosts);
      if (oneIn(25)) return run(host);
      return oneIn(5) ? listPanes(host) : listCommands(host);
    },
  };
}
