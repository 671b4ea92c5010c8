import { delimiter, isAbsolute } from "node:path";
import { programPath } from "../../system/installation.ts";
import { statePath } from "../../system/state.ts";
import type { Job } from "./manager.ts";

/** What a login shell sets and a service manager does not: where sockets are, and the way out to the relay. */
const CARRIED =
  /^(XDG_CONFIG_HOME|HERDR_SOCKET_PATH|TMUX_TMPDIR|NODE_EXTRA_CA_CERTS|(HTTPS|ALL|NO)_PROXY|(https|all|no)_proxy)$/;

/** The host agent, with all that it needs to find Node, tmux and Herdr without a login shell. */
export function hostJob(): Job {
  const carried = Object.entries(process.env).flatMap(([name, value]) =>
    value && CARRIED.test(name) ? [[name, value]] : [],
  );
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  // Homebrew deletes the versioned folder on an upgrade, and keeps a link under opt/.
  const node = process.execPath.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  return {
    command: [node, programPath(), "connect", "--supervised"],
    environment: {
      PATH: [...new Set(folders)].join(delimiter),
      SLASHWIRE_HOME: statePath(),
      ...Object.fromEntries(carried),
    },
  };
}
