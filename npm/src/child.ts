import { type ChildProcessByStdio, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";

import { Client } from "./client.js";
import { findProgram } from "./program.js";
import type { Caller } from "./types.js";

export interface StartOptions {
  /** The default is this platform's package. */
  program?: string;
  /** Gets each line of the server's log. By default all but those of requests go to standard error. */
  log?: (line: string) => void;
}

function logNotable(line: string): void {
  if (!/"event":"(request|listening|draining|stopped)"/.test(line)) console.error(line);
}

/** A client of a `querygate serve` of its own, which ends when this process does. Each call takes its caller. */
export class Child extends Client<Caller> {
  readonly #stop: () => Promise<void>;

  /** Use `start`. */
  constructor(url: string, key: string, stop: () => Promise<void>) {
    super(url, (caller) => `${key}.${Buffer.from(JSON.stringify(caller)).toString("base64url")}`);
    this.#stop = stop;
  }

  /** Waits until the running requests are answered, and the server has ended. */
  close(): Promise<void> {
    return this.#stop();
  }
}

function keepProcessAlive(child: ChildProcessByStdio<Writable, null, Readable>, keep: boolean): void {
  for (const handle of [child, child.stdin, child.stderr] as unknown as Record<"ref" | "unref", () => void>[]) {
    handle[keep ? "ref" : "unref"]();
  }
}

/** Starts querygate with a policy file. It fails with querygate's own words if the policy does not load. */
export function start(policy: string, { program, log = logNotable }: StartOptions = {}): Promise<Child> {
  return new Promise((resolve, reject) => {
    const key = randomBytes(32).toString("hex");
    const command = ["serve", "--for-parent", "--listen", "127.0.0.1:0", `--policy=${policy}`];
    const child = spawn(program ?? findProgram(), command, { stdio: ["pipe", "inherit", "pipe"] });
    const ended = new Promise((done) => child.on("close", done));
    const stop = async () => {
      keepProcessAlive(child, true);
      child.stdin.end();
      await ended;
    };
    let said: string[] | null = [];
    createInterface({ input: child.stderr }).on("line", (line) => {
      if (said && line.includes('"event":"listening"')) {
        const { url, prefix } = JSON.parse(line) as { url: string; prefix: string };
        said.forEach(log);
        said = null;
        keepProcessAlive(child, false);
        resolve(new Child(`${url}/${prefix}`, key, stop));
      }
      if (said) said.push(line);
      else log(line);
    });
    child.on("error", reject).on("close", () => {
      reject(new Error(said?.join("\n")));
    });
    // If it ends before it has read the key, its own words say why.
    child.stdin.on("error", () => undefined).write(`${key}\n`);
  });
}
