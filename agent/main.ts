#!/usr/bin/env node
import { ApiError } from "../shared/errors.ts";
import { printable } from "./cli/output.ts";
import { createProgram } from "./cli/program.ts";
import { UserError } from "./user-error.ts";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    const expected = error instanceof UserError || error instanceof ApiError;
    console.error(expected ? `slashwire: ${error.message.split("\n").map(printable).join("\n")}` : error);
    process.exit(1);
  });
