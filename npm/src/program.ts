import { createRequire } from "node:module";

/** The querygate program: the one that QUERYGATE_PROGRAM names, or else that of this platform's package. */
export function findProgram(): string {
  if (process.env.QUERYGATE_PROGRAM) return process.env.QUERYGATE_PROGRAM;
  const name = `querygate-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/querygate`);
  } catch (cause) {
    const advice = "It exists only for Linux. Install it, or build querygate and set QUERYGATE_PROGRAM to its path.";
    throw new Error(`The package ${name}, which holds the program, is missing. ${advice}`, { cause });
  }
}
