// What the hub answers by itself: who is enrolled, and the ways in and out.
import * as z from "zod/mini";
import { Delivery, Endpoint, MutedPane, NotificationSettings, SubscriptionRequest } from "./notifications.ts";
import type { Route } from "./routes.ts";

export const Name = z
  .string()
  .check(z.regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "expected up to 64 letters, digits, dots, dashes or underscores"));

export const Host = z.object({
  name: z.string(),
  online: z.boolean(),
  last_seen: z.nullable(z.string().check(z.describe("ISO 8601; null until it first connects"))),
  version: z.nullable(z.string()),
  can_run: z.boolean().check(z.describe("The host allows running, and this token may run")),
});
export type Host = z.infer<typeof Host>;

export const Device = z.object({
  name: z.string(),
  list_only: z.boolean(),
  host: z.nullable(z.string().check(z.describe("The one host that it reaches; null for all"))),
});
export type Device = z.infer<typeof Device>;

export const Invitation = z.object({
  invitation: z.string(),
  link: z.string().check(z.describe("The relay's page, with `#pair=` or `#join=` and the invitation")),
  expires: z.string(),
});
export type Invitation = z.infer<typeof Invitation>;

export const Credential = z.object({ name: z.string(), token: z.string() });
export type Credential = z.infer<typeof Credential>;

export const HUB_ROUTES = {
  hosts: {
    method: "GET",
    path: "/hosts",
    needs: "list",
    summary: "List the hosts that this token reaches",
    input: z.object({}),
    output: z.object({ hosts: z.array(Host) }),
  },
  host: {
    method: "GET",
    path: "/host",
    needs: "host",
    summary: "Describe the calling host",
    input: z.object({}),
    output: Host,
  },
  device: {
    method: "GET",
    path: "/device",
    needs: "list",
    summary: "Describe the calling device",
    input: z.object({}),
    output: Device,
  },
  copyDevice: {
    method: "POST",
    path: "/device/copies",
    needs: "list",
    summary: "Make a pairing link for a copy of the calling device, with the same id and limits",
    input: z.object({}),
    output: Invitation,
  },
  notifications: {
    method: "GET",
    path: "/device/notifications",
    needs: "list",
    summary: "Give the relay's push key, and the calling device's subscriptions and muted panes",
    input: z.object({}),
    output: NotificationSettings,
  },
  subscribe: {
    method: "POST",
    path: "/device/subscribe",
    needs: "list",
    summary: "Turn notifications on for a browser, given its `PushSubscription`",
    input: SubscriptionRequest,
    output: NotificationSettings,
  },
  unsubscribe: {
    method: "POST",
    path: "/device/unsubscribe",
    needs: "list",
    summary: "Turn notifications off for a browser",
    input: z.object({ endpoint: Endpoint }),
    output: NotificationSettings,
  },
  mute: {
    method: "POST",
    path: "/device/mute",
    needs: "list",
    summary: "Mute a pane for as long as its agent runs, or unmute it",
    input: z.extend(MutedPane, { muted: z.boolean() }),
    output: NotificationSettings,
  },
  testNotifications: {
    method: "POST",
    path: "/host/test-notifications",
    needs: "host",
    summary: "Send a test to each subscription that the calling host's notifications would reach",
    input: z.object({}),
    output: z.object({ deliveries: z.array(Delivery) }),
  },
  redeem: {
    method: "POST",
    path: "/redeem",
    needs: "invitation",
    summary: "Exchange an invitation, once, for a token of the expected role",
    input: z.object({
      role: z.enum(["host", "device"]),
      attempt: z.optional(
        z
          .string()
          .check(
            z.regex(/^[\w-]{22,64}$/),
            z.describe("A device's random secret. With it, a repeat after a lost reply gets the same token"),
          ),
      ),
    }),
    output: Credential,
  },
  claim: {
    method: "POST",
    path: "/claim",
    needs: "owner code",
    summary: "Exchange the Worker's OWNER_CODE, once, for an owner token",
    input: z.object({
      name: Name,
      spare_online: z.optional(z.boolean().check(z.describe("If a host of that name is online, add a number to it"))),
    }),
    output: Credential,
  },
  invite: {
    method: "POST",
    path: "/invitations",
    needs: "owner",
    summary: "Invite a host or a device",
    input: z.strictObject({
      role: z.enum(["host", "device"]),
      name: Name,
      list_only: z.optional(z.boolean()),
      host: z.optional(Name),
    }),
    output: Invitation,
  },
  members: {
    method: "GET",
    path: "/members",
    needs: "owner",
    summary: "List hosts, devices and owners",
    input: z.object({}),
    output: z.object({
      hosts: z.array(Host),
      devices: z.array(Device),
      owners: z.array(z.object({ name: z.string() })),
    }),
  },
  revoke: {
    method: "DELETE",
    path: "/members/:name",
    needs: "owner",
    summary: "Revoke everything enrolled or invited under a name, except the calling owner",
    input: z.object({ name: Name }),
    output: z.object({ revoked: z.string() }),
  },
} as const satisfies Record<string, Route>;

export type HubOperation = keyof typeof HUB_ROUTES;
