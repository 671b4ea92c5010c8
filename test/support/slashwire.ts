// Drives the built command line, as a user would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

export const productNode = process.env.SLASHWIRE_TEST_NODE ?? process.execPath;
/** SLASHWIRE_TEST_TMUX names a `tmux` to use in place of the system's, for the tests and the product alike. */
const tmuxFolder = process.env.SLASHWIRE_TEST_TMUX ? `${dirname(process.env.SLASHWIRE_TEST_TMUX)}:` : "";
export const builtFile = (name) => join(process.env.SLASHWIRE_TEST_BUILD, name);

/** A machine of its own under `root`: it sees none of the real home, tmux servers or variables. */
export function machine(root, onEnd, variables = {}, program = undefined) {
  const env = {
    PATH: `${tmuxFolder}${dirname(productNode)}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin`,
    LANG: "C.UTF-8",
    HOME: join(root, "home"),
    SLASHWIRE_HOME: join(root, "state"),
    TMUX_TMPDIR: root,
    ...variables,
  };

  /** Starts a command and leaves it running. */
  function start(args, { cwd = root, node = productNode } = {}) {
    const child = spawn(node, [program ?? builtFile("slashwire.cjs"), ...args], { cwd, env, stdio: "pipe" });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    const ended = once(child, "close").then(([code]) => ({ code, ...output }));
    const stop = (signal = "SIGTERM") => {
      child.kill(signal);
      return ended;
    };
    onEnd(() => stop());
    return { child, output, ended, stop };
  }

  /** Runs a command to its end: `{code, stdout, stderr}`. */
  const run = (args, options = {}) => start(args, options).ended;

  async function json(args, options = {}) {
    const [command, ...rest] = args;
    const { code, stdout, stderr } = await run([command, "--json", ...rest], options);
    if (code !== 0) throw new Error(`slashwire ${command} failed: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts `slashwire local`, and resolves once it answers. */
  async function local(args = [], options = {}) {
    const process = start(["local", "--json", "--port", "0", ...args], options);
    const [line] = await Promise.race([
      once(createInterface(process.child.stdout), "line"),
      process.ended.then(({ stderr }) => Promise.reject(new Error(`slashwire local ended: ${stderr}`))),
    ]);
    const { url, token } = JSON.parse(line);
    return { ...process, ...client(url, token) };
  }

  return { root, env, start, run, json, local };
}

/** `get` and `post` resolve to `{status, headers, body}`. */
export function client(url, token) {
  async function request(method, path, body, headers = {}) {
    const response = await fetch(url + path, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        // workerd drops an idle connection after 5 s, which a busy test could then try to use.
        connection: "close",
        ...(body && { "content-type": "application/json" }),
        ...headers,
      },
      body: body && JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  }
  return {
    url,
    token,
    request,
    get: (path, headers = {}) => request("GET", path, undefined, headers),
    post: (path, body = {}, headers = {}) => request("POST", path, body, headers),
  };
}
