// What each disk thread runs. Importing a module registers its disk tasks.
import "./commands/list.ts";
import "./commands/resolve.ts";
import "./conversation/answer.ts";
import "./conversation/messages.ts";
import "./files/search.ts";
import "./panes/agent-process.ts";
import "./run/start.ts";
import "./system/processes/ps.ts";
import "./typing/model.ts";
import "./typing/terminal.ts";
import "./watching/record-events.ts";
import { serveDiskTasks } from "./system/disk-threads.ts";

serveDiskTasks();
