import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { packageFolder } from "../system/packages.ts";
import { UserError } from "../system/user-error.ts";

export interface WorkerdOptions {
  /** The Worker's bundle, which exports a `Hub` class. */
  bundle: string;
  /** Holds the hub's tables. */
  folder: string;
  port: number;
  secrets: Record<string, string>;
  /** Gives up fetching workerd. */
  stop?: AbortSignal;
}

export interface Workerd {
  url: string;
  /** Resolves, with what it wrote to stderr, once it has ended. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** The same as in wrangler.toml. */
export const COMPATIBILITY_DATE = "2026-12-01";

// workerd outlives a killed parent and is slow to obey SIGTERM. This shell kills it as soon as our end of stdin closes,
// which the kernel does however this process dies.
const WATCHDOG = `"$@" </dev/null & trap '' INT TERM HUP; exec 2>&- 3>&-; read _; kill -9 $!; wait`;
const KEPT_ERROR_LENGTH = 2_000;

/** Runs a Worker on bare workerd, bound to loopback. */
export async function startWorkerd(options: WorkerdOptions): Promise<Workerd> {
  const { folder, port, secrets } = options;
  const configFile = join(folder, "workerd.capnp");
  mkdirSync(join(folder, "hub"), { recursive: true, mode: 0o700 });
  writeFileSync(configFile, configuration(options));

  const program: string = createRequire(import.meta.url)(await packageFolder("workerd", options.stop)).default;
  const args = [
    "serve",
    configFile,
    "--control-fd=3",
    `--directory-path=tables=${join(folder, "hub")}`,
    `--import-path=${dirname(options.bundle)}`,
  ];
  const shell = spawn("/bin/sh", ["-c", WATCHDOG, "sh", program, ...args], {
    env: secrets,
    stdio: ["pipe", "ignore", "pipe", "pipe"],
    detached: true,
  });

  let errors = "";
  shell.stderr?.on("data", (text) => {
    errors = (errors + text).slice(-KEPT_ERROR_LENGTH);
  });
  const control = createInterface(shell.stdio[3] as Readable).once("close", () => shell.stdin?.destroy());
  const ended = once(shell, "close").then(() => errors.trim());

  const listening = await Promise.race([once(control, "line"), ended]);
  if (typeof listening === "string") {
    throw new UserError(
      listening.includes("Address already in use")
        ? `Port ${port} is in use. Pick another with --port.`
        : `The relay did not start: ${listening}`,
    );
  }
  return {
    url: `http://127.0.0.1:${JSON.parse(listening[0]).port}`,
    ended,
    async stop() {
      shell.stdin?.destroy();
      await ended;
    },
  };
}

function configuration({ bundle, port, secrets }: WorkerdOptions): string {
  const bindings = Object.keys(secrets).map((name) => `(name = "${name}", fromEnvironment = "${name}"),`);
  return `using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "relay", worker = (
      modules = [(name = "worker.js", esModule = embed "/${basename(bundle)}")],
      compatibilityDate = "${COMPATIBILITY_DATE}",
      bindings = [${bindings.join(" ")} (name = "HUB", durableObjectNamespace = "Hub")],
      durableObjectNamespaces = [(className = "Hub", uniqueKey = "slashwire", enableSql = true)],
      durableObjectStorage = (localDisk = "tables"),
    )),
    (name = "tables", disk = (writable = true)),
    # For push services. Without this, workerd would refuse one on loopback.
    (name = "internet", network = (allow = ["public", "local"], tlsOptions = (trustBrowserCas = true))),
  ],
  sockets = [
    (name = "http", address = "127.0.0.1:${port}", http = (forwardedProtoHeader = "X-Forwarded-Proto"), service = "relay"),
  ],
);
`;
}
