// The relay's public API, as far as the page uses it.

import type { MessagePage, WholeMessage } from "../../shared/conversation.ts";
import type { ErrorCode } from "../../shared/errors.ts";
import type { Body } from "../../shared/events.ts";
import type { Device, Host, Invitation } from "../../shared/hub-routes.ts";
import {
  isDailyLimitPage,
  LIST_DEADLINE_MS,
  MAX_COMMANDS,
  MAX_MESSAGES,
  RUN_DEADLINE_MS,
} from "../../shared/limits.ts";
import type { Listing, PaneList, Surface } from "../../shared/listing.ts";
import type { MutedPane, NotificationSettings } from "../../shared/notifications.ts";
import type { ErrorBody } from "../../shared/routes.ts";
import type { CommandRequest, Completions, PromptRequest, RunReply } from "../../shared/running.ts";
import type {
  AnswerRequest,
  DraftRequest,
  InterruptRequest,
  KeyRequest,
  ModeRequest,
  ScreenReply,
} from "../../shared/screen.ts";
import type { FileList, RestartReply, StartOptions, StartReply, StartRequest } from "../../shared/starting.ts";
import { createEvents } from "./events.ts";

/** This long past the relay's own deadline, only a dead connection is still silent. */
const GRACE_MS = 5_000;

/** A refusal from the relay or, as `unreachable`, no answer from it at all. */
export class Failure extends Error {
  readonly code: ErrorCode | "unreachable";
  readonly status: number;
  readonly mayHaveTyped: boolean;

  constructor(status = 0, body?: Partial<ErrorBody>) {
    super(body?.detail);
    this.code = body?.error ?? "unreachable";
    this.status = status;
    this.mayHaveTyped = body?.may_have_typed === true;
  }
}

export type RunRequest = Omit<CommandRequest, "pane"> | Omit<PromptRequest, "pane">;

/** The requests that act on what a pane shows, by route. */
export interface Controls {
  keys: Omit<KeyRequest, "pane">;
  answer: Omit<AnswerRequest, "pane">;
  interrupt: Omit<InterruptRequest, "pane">;
  draft: Omit<DraftRequest, "pane">;
  mode: Omit<ModeRequest, "pane">;
}

interface Extras {
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface Api {
  /** Until the returned function is called, reads need no request wherever a socket can be had. */
  listen(): () => void;
  device(): Promise<Device>;
  copyDevice(): Promise<Invitation>;
  notifications(): Promise<NotificationSettings>;
  subscribe(subscription: PushSubscriptionJSON): Promise<NotificationSettings>;
  unsubscribe(endpoint: string): Promise<NotificationSettings>;
  mute(pane: MutedPane, muted: boolean): Promise<NotificationSettings>;
  hosts(): Promise<{ hosts: Host[] }>;
  /** The socket tells of a new pane a moment late, so the host is asked if `expected` is not in its list. */
  panes(host: string, expected?: string): Promise<PaneList>;
  startOptions(host: string): Promise<StartOptions>;
  start(host: string, request: StartRequest, idempotencyKey: string): Promise<StartReply>;
  pane(host: string, pane: string): PaneApi;
}

export interface PaneApi {
  /** The same for this pane's screen and newest messages. */
  follow(styled: boolean): () => void;
  commands(surface: Surface, include: { mcp: boolean }): Promise<Listing>;
  complete(prefix: string): Promise<Completions>;
  screen(include: { styled: boolean }): Promise<ScreenReply>;
  messages(limit: number, before?: string): Promise<MessagePage>;
  files(query: string): Promise<FileList>;
  restart(instance: string): Promise<RestartReply>;
  message(id: string): Promise<WholeMessage>;
  run(request: RunRequest, idempotencyKey: string, signal: AbortSignal): Promise<RunReply>;
  control<Route extends keyof Controls>(route: Route, request: Controls[Route]): Promise<ScreenReply>;
}

export function createApi(token: string, onRevoked: () => void): Api {
  async function call<T>(path: string, body?: object, extras?: Extras): Promise<T> {
    try {
      return await request<T>(token, path, body, extras);
    } catch (error) {
      // A host can send any code, but only the relay can answer 401.
      if (asFailure(error).status === 401) onRevoked();
      throw error;
    }
  }
  const events = createEvents(token);
  async function read<T>(sent: object | undefined, path: string): Promise<T> {
    if ((sent as Body | undefined)?.error) throw new Failure(0, sent);
    return (sent as T) ?? call(path);
  }
  const act = <T>(path: string, body: object, extras?: Extras): Promise<T> =>
    call<T>(path, body, extras).finally(events.followAnew);
  const hostPath = (host: string): string => `/hosts/${encodeURIComponent(host)}`;

  return {
    listen: events.start,
    device: () => read(events.roster()?.device, "/device"),
    copyDevice: () => call("/device/copies", {}),
    notifications: () => call("/device/notifications"),
    subscribe: (subscription) => call("/device/subscribe", subscription),
    unsubscribe: (endpoint) => call("/device/unsubscribe", { endpoint }),
    mute: (pane, muted) => call("/device/mute", { ...pane, muted }),
    startOptions: (host) => call(`${hostPath(host)}/session/options`),
    start: (host, body, key) => call(`${hostPath(host)}/session`, body, { headers: { "Idempotency-Key": key } }),
    hosts: () => read(events.roster(), "/hosts"),
    panes(host, expected) {
      const sent = events.read(host, "panes") as Partial<PaneList> | undefined;
      const isBehind = expected && sent?.panes?.every(({ pane }) => pane !== expected);
      return read(isBehind ? undefined : sent, `${hostPath(host)}/panes`);
    },
    pane(host, pane) {
      const id = encodeURIComponent(pane);
      const session = `${hostPath(host)}/session/${id}`;
      return {
        follow(styled) {
          events.follow({ host, pane, styled });
          return () => events.follow();
        },
        commands: (surface, { mcp }) =>
          call(
            `${hostPath(host)}/commands?pane=${id}&surface=${surface}&limit=${MAX_COMMANDS}${mcp ? "" : "&mcp=false"}`,
          ),
        complete: (prefix) => act(`${session}/complete`, { prefix }),
        screen: ({ styled }) =>
          read(events.read(host, "screen", pane, styled), `${session}/screen${styled ? "?styled=true" : ""}`),
        files: (query) => call(`${session}/files?query=${encodeURIComponent(query)}`),
        restart: (instance) => act(`${session}/restart`, { instance }),
        messages: (limit, before) =>
          read(
            before || limit === MAX_MESSAGES ? undefined : events.read(host, "messages", pane),
            `${session}/messages?limit=${limit}${before ? `&before=${encodeURIComponent(before)}` : ""}`,
          ),
        message: (message) => call(`${session}/messages/${encodeURIComponent(message)}`),
        run: (body, key, signal) =>
          act(`${session}/${"command" in body ? "command" : "prompt"}`, body, {
            headers: { "Idempotency-Key": key },
            signal,
          }),
        control: (route, body) => act(`${session}/${route}`, body),
      };
    },
  };
}

export function redeem(invitation: string, attempt: string): Promise<{ token: string }> {
  return request(invitation, "/redeem", { role: "device", attempt });
}

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure();
}

/** Rejects only with a `Failure`. A reply that is not the relay's JSON, such as a proxy's page, counts as none. */
async function request<T>(bearer: string, path: string, body?: object, { headers, signal }: Extras = {}): Promise<T> {
  const patience = new AbortController();
  const giveUp = (): void => patience.abort();
  const timer = setTimeout(giveUp, (body ? RUN_DEADLINE_MS : LIST_DEADLINE_MS) + GRACE_MS);
  signal?.addEventListener("abort", giveUp);
  try {
    const response = await fetch(path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${bearer}`, ...(body && { "Content-Type": "application/json" }), ...headers },
      body: body && JSON.stringify(body),
      cache: "no-store",
      signal: patience.signal,
    });
    const text = await response.text();
    if (isDailyLimitPage(response.status, text)) throw new Failure(503, { error: "daily_limit" });
    // The relay ships in the same bundle as this page, so its replies have the shapes that the page was built for.
    const reply = JSON.parse(text);
    if (!response.ok) throw new Failure(response.status, reply);
    return reply;
  } catch (error) {
    throw asFailure(error);
  } finally {
    clearTimeout(timer);
  }
}
