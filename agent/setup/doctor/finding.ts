import type { Skipped } from "../../files/scan.ts";

export interface Finding {
  subject: string;
  /** Only `fail` keeps slashwire from working. */
  state: "ok" | "warn" | "fail";
  detail: string;
  fix?: string;
  skipped?: Skipped[];
}

export const ok = (subject: string, detail: string): Finding => ({ subject, state: "ok", detail });
export const warn = (subject: string, detail: string, fix: string): Finding => ({
  subject,
  state: "warn",
  detail,
  fix,
});
export const fail = (subject: string, detail: string, fix: string): Finding => ({
  subject,
  state: "fail",
  detail,
  fix,
});
