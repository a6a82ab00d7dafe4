#!/usr/bin/env node
import { spawn } from "node:child_process";
import { constants } from "node:os";

import { findProgram } from "./program.js";

function fail(error: unknown): void {
  console.error(`querygate: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 2;
}

try {
  const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  // A terminal sends Ctrl-C to both processes, and a second one would end querygate before it has cleaned up.
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  child.on("error", fail);
  child.on("exit", (status, signal) => {
    process.exitCode = status ?? 128 + (signal ? constants.signals[signal] : 0);
  });
} catch (error) {
  fail(error);
}
