import { Command, InvalidArgumentError, Option } from "commander";
import { VERSION } from "../../shared/version.ts";
import { DEFAULT_KIND } from "../kinds/kind.ts";

const JSON_FLAG = ["--json", "print one line of JSON"] as const;
const ALLOW_RUN_FLAG = ["--allow-run", "let paired devices type into this machine's panes"] as const;

/** Declares every command. Each imports its code only when run, which keeps start-up short. */
export async function createProgram(): Promise<Command> {
  const kinds = await kindsForHelp();
  const program = new Command("slashwire")
    .description("Slash commands for the coding agents on your machines, from your phone.")
    .version(VERSION)
    .showHelpAfterError("Add --help for usage.");

  program.commandsGroup("Start here:");
  program
    .command("setup")
    .description("Deploy the relay, keep this machine connected, and pair a phone. It is safe to run again")
    .argument("[link]", "join a relay instead, with the link that `slashwire invite` printed")
    .option("--name <name>", "this machine's name (default: its host name)")
    .option(...ALLOW_RUN_FLAG)
    .option("--no-allow-run", "only list, and do not ask")
    .option("--no-service", "start the host agent in the background, and install no service")
    .action(async (link, options) => (await import("./setup.ts")).setup(link, options));

  program.commandsGroup("On this machine:");
  program
    .command("local")
    .description("Run the relay and the host agent here, on loopback, with no account")
    .option("--port <number>", "the port to listen on (default: the last one used; 0 for any free one)", parsePort)
    .option("--agent <kind>", `the agent to list for the pane \`here\`, the current folder: ${kinds}`, DEFAULT_KIND)
    .option(...ALLOW_RUN_FLAG)
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./local.ts")).local(options));
  program
    .command("list")
    .description("List the commands that an agent started in a folder would accept")
    .usage("[options] [folder] [-- agent arguments]")
    .argument("[words...]")
    .option("--agent <kind>", `the agent: ${kinds}`, DEFAULT_KIND)
    .addOption(
      new Option("--surface <surface>", "what the agent accepts after a slash, or all that slashwire can run")
        .choices(["pane", "runner"])
        .default("pane"),
    )
    .option("--explain", "also say why each skipped file is not listed")
    .option(...JSON_FLAG)
    .action(async (words: string[], options) => {
      const dashes = process.argv.indexOf("--");
      const agentArgs = dashes === -1 ? [] : process.argv.slice(dashes + 1);
      const [folder = ".", ...extra] = words.slice(0, words.length - agentArgs.length);
      if (extra.length > 0) program.error("error: list takes one folder. Put the agent's arguments after --.");
      await (await import("./list.ts")).list(folder, agentArgs, options);
    });
  program
    .command("panes")
    .description("List the Herdr and tmux panes that run an agent")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./panes.ts")).panes(options));
  program
    .command("start")
    .description("Start an agent in a new Herdr or tmux pane")
    .argument("[folder]", "where it works", ".")
    .option("--agent <kind>", `the agent: ${kinds}`, DEFAULT_KIND)
    .option(...JSON_FLAG)
    .action(async (folder, options) => (await import("./run.ts")).start(folder, options));
  program
    .command("restart")
    .description("End a pane's idle agent, and start it again with its conversation")
    .argument("<pane>", "a pane id from `slashwire panes`")
    .option(...JSON_FLAG)
    .action(async (pane, options) => (await import("./run.ts")).restart(pane, options));
  program
    .command("run")
    .description("Run one slash line in a pane")
    .argument("<pane>", "a pane id from `slashwire panes`")
    .argument("<line>", 'such as "/review the parser"')
    .option("--wait", "wait until the turn ends or the agent asks something, and print its answer")
    .option(...JSON_FLAG)
    .action(async (pane, line, options) => (await import("./run.ts")).run(pane, line, options));
  program
    .command("messages")
    .description("Print a pane's conversation")
    .argument("<pane>", "a pane id from `slashwire panes`")
    .option("--limit <number>", "only the newest so many messages", parseCount)
    .option(...JSON_FLAG)
    .action(async (pane, options) => (await import("./run.ts")).messages(pane, options));
  program
    .command("doctor")
    .description("Check the set-up, and say how to fix what is wrong")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./hosts.ts")).doctor(options));
  program
    .command("check-listers", { hidden: true })
    .action(async () => (await import("../setup/doctor/listers.ts")).answerListersCheck());
  program
    .command("fetch-package <name>", { hidden: true })
    .action(async (name) => (await import("../system/packages.ts")).fetchPackage(name));

  program.commandsGroup("Hosts:");
  program
    .command("deploy")
    .description("Put the relay on your Cloudflare account, and make this machine an owner and a host")
    .option("--name <name>", "this machine's name; a machine of that name is replaced (default: its host name)")
    .option("--dry-run", "check the bundle and the configuration, and change nothing")
    .option(...ALLOW_RUN_FLAG)
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./hosts.ts")).deploy(options));
  program
    .command("join")
    .description("Make this machine a host")
    .argument("<link>", "the link that `slashwire invite` printed")
    .option(...ALLOW_RUN_FLAG)
    .option(...JSON_FLAG)
    .action(async (link, options) => (await import("./hosts.ts")).join(link, options));
  program
    .command("connect")
    .description("Run the host agent in the foreground")
    .option("--background", "leave it running and return, for a machine with no service")
    .addOption(new Option("--detached", "end when another takes its place in the background").hideHelp())
    .addOption(new Option("--supervised", "exit with 0 when a restart would not help").hideHelp())
    .action(async (options) => (await import("./connect.ts")).connect(options));
  program
    .command("service")
    .description("Run the host agent under systemd or launchd")
    .addArgument(program.createArgument("<action>", "what to do with the service").choices(["install", "uninstall"]))
    .option(...JSON_FLAG)
    .action(async (action, options) => (await import("./hosts.ts")).service(action, options));
  program
    .command("allow-run")
    .description("Let paired devices type into this machine's panes, or stop them")
    .addArgument(program.createArgument("<setting>", "whether they may").choices(["on", "off"]))
    .option(...JSON_FLAG)
    .action(async (setting, options) => (await import("./hosts.ts")).allowRun(setting, options));

  program.commandsGroup("Owners:");
  program
    .command("pair")
    .description("Add a device, with a QR code")
    .argument("[name]", "the device's name (default: phone, or phone-2 and so on if that is taken)")
    .option("--replace", "sign out any device of that name without asking")
    .option("--list-only", "the device can list but never run")
    .option("--host <name>", "the device reaches only this host")
    .option("--token", "print a bearer and a base URL instead, for scripts and apps")
    .option(...JSON_FLAG)
    .action(async (name, options) => (await import("./owners.ts")).pair(name, options));
  program
    .command("invite")
    .description("Add a machine: prints the lines to paste there")
    .argument("<name>", "the machine's name; an existing host of that name is replaced")
    .option(...JSON_FLAG)
    .action(async (name, options) => (await import("./owners.ts")).invite(name, options));
  program
    .command("status")
    .description("Show the hosts and devices")
    .option(...JSON_FLAG)
    .action(async (options) => (await import("./owners.ts")).status(options));
  program
    .command("revoke")
    .description("Remove a host or a device")
    .argument("<name>")
    .option(...JSON_FLAG)
    .action(async (name, options) => (await import("./owners.ts")).revoke(name, options));

  return program;
}

/** Loading every kind takes longer than a listing, so that is done only for the help of a command that names them. */
async function kindsForHelp(): Promise<string> {
  const hasAny = (...words: string[]): boolean => words.some((word) => process.argv.includes(word));
  if (!hasAny("list", "local", "start") || !hasAny("--help", "-h", "help")) return "";
  const { KINDS } = await import("../kinds/registry.ts");
  return KINDS.map(({ name }) => name).join(", ");
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a number from 1 up.");
  return Number(text);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected a number up to 65535.");
  return Number(text);
}
