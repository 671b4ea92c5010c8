import type { HOST_ROUTES, InputOf, Operation, OutputOf } from "../../shared/routes.ts";
import type { Panes } from "../panes/pane.ts";
import type { Settings } from "../system/config.ts";

/** What handlers know about this machine. */
export interface Host {
  panes: Panes;
  /** Read anew on each call, so that a change reaches a running service. */
  settings(): Settings;
}

/** What handlers know about one request, besides its input. */
export interface Call {
  /** The calling device's name. */
  device: string;
  idempotencyKey?: string;
  /** Throws an ApiError unless the request is still pending and its device still authorised. */
  confirm(): Promise<void>;
}

type Routes = typeof HOST_ROUTES;

export type Handlers = {
  [Op in Operation]: (input: InputOf<Routes[Op]>, call: Call) => Promise<OutputOf<Routes[Op]>>;
};
