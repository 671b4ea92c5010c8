#!/usr/bin/env node
import { ApiError } from "../shared/errors.ts";
import { printable } from "./cli/output.ts";
import { createProgram } from "./cli/program.ts";
import { UserError } from "./system/user-error.ts";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

createProgram()
  .then((program) => program.parseAsync())
  .catch((error: unknown) => {
    // A failed system call names its cause and its path, such as a state folder that cannot be written.
    const expected =
      error instanceof UserError || error instanceof ApiError || (error instanceof Error && "syscall" in error);
    console.error(expected ? `slashwire: ${error.message.split("\n").map(printable).join("\n")}` : error);
    process.exit(1);
  });
