// Preloaded into Gemini CLI, which cannot print its commands: reports the list that its terminal interface builds.
import { writeFileSync } from "node:fs";
import { flushCompileCache, registerHooks } from "node:module";
import { Socket } from "node:net";

function report(answer) {
  flushCompileCache();
  writeFileSync(process.env.ANSWER_FILE, `${JSON.stringify(answer)}\n`);
  process.kill(process.pid, "SIGKILL");
}

// The list is built twice, and the first time the skills are still missing.
globalThis.watchCommands = (service) => {
  const create = service.create.bind(service);
  service.create = async (loaders, signal) => {
    const ready = loaders[0].config.isInitialized();
    const created = await create(loaders, signal);
    const commands = created.getCommands();
    if (ready && !signal.aborted) report({ commands: commands.map(({ subCommands: _, ...command }) => command) });
    return created;
  };
};

registerHooks({
  load(url, context, next) {
    const module = next(url, context);
    if (!module.source?.includes("var CommandService = class")) return module;
    return { ...module, source: `${module.source}\nwatchCommands(CommandService);` };
  },
});

process.on("exit", (code) => report({ code }));

// Nothing here needs a connection, whatever a layout's settings switch on.
Socket.prototype.connect = function refuse() {
  return this.destroy(new Error("offline"));
};
