import { type ChildProcessByStdio, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { resolve as absolute } from "node:path";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";

import { Client } from "./client.js";
import { findProgram } from "./program.js";
import type { Caller } from "./types.js";
import { toJson, unavailable } from "./wire.js";

export interface StartOptions {
  /** The default is this platform's package. */
  program?: string;
  /** Gets each line of the server's log. By default all but those of requests go to standard error. */
  log?: (line: string) => void;
}

interface Server {
  url: string;
  key: string;
  stop: () => Promise<void>;
}

function logNotable(line: string): void {
  if (!/"event":"(request|listening|draining|stopped)"/.test(line)) console.error(line);
}

function keepProcessAlive(child: ChildProcessByStdio<Writable, null, Readable>, keep: boolean): void {
  for (const handle of [child, child.stdin, child.stderr] as unknown as Record<"ref" | "unref", () => void>[]) {
    handle[keep ? "ref" : "unref"]();
  }
}

/** Calls `onGone` once the server takes no more requests, or has failed to start. It may call it twice. */
function launch(policy: string, { program, log }: Required<StartOptions>, onGone: () => void): Promise<Server> {
  return new Promise((resolve, reject) => {
    const key = randomBytes(32).toString("hex");
    const command = ["serve", "--for-parent", "--listen", "127.0.0.1:0", `--policy=${policy}`];
    // Detached, it does not get the terminal's Ctrl-C. It still ends with this process, which closes its input.
    const child = spawn(program, command, { stdio: ["pipe", "inherit", "pipe"], detached: true });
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
        said.forEach((each) => {
          log(each);
        });
        said = null;
        keepProcessAlive(child, false);
        resolve({ url: `${url}/${prefix}`, key, stop });
      }
      if (line.includes('"event":"draining"')) onGone();
      if (said) said.push(line);
      else log(line);
    });
    child.on("error", (cause) => {
      reject(unavailable(`querygate cannot be started: ${cause.message}`, cause));
    });
    child.on("close", (status, signal) => {
      onGone();
      const ending = `${program} ended with ${signal ?? `the status ${String(status)}`}.`;
      if (said) reject(unavailable(said.join("\n") || ending));
      else if (status !== 0) log(JSON.stringify({ event: "crashed", cause: ending }));
    });
    // If it ends before it has read the key, its own words say why.
    child.stdin.on("error", () => undefined).write(`${key}\n`);
  });
}

/** Starts a server whenever one is needed and none runs. The port of one that has gone may be a stranger's by now. */
class Supervisor {
  readonly #launch: (onGone: () => void) => Promise<Server>;
  #current?: Promise<Server>;
  #closing?: Promise<void>;

  constructor(launch: (onGone: () => void) => Promise<Server>) {
    this.#launch = launch;
  }

  async server(): Promise<Server> {
    if (this.#closing) throw unavailable("This client has been closed.");
    const current: Promise<Server> = (this.#current ??= this.#launch(() => {
      if (this.#current === current) this.#current = undefined;
    }));
    return current;
  }

  close(): Promise<void> {
    return (this.#closing ??= Promise.resolve(this.#current).then(
      (server) => server?.stop(),
      () => undefined,
    ));
  }
}

/** A client of a `querygate serve` of its own, which ends when this process does. Each call takes its caller. */
export class Child extends Client<Caller> {
  readonly #supervisor: Supervisor;

  /** Use `start`. */
  constructor(supervisor: Supervisor) {
    super(async (caller) => {
      const named = Buffer.from(toJson(caller)).toString("base64url");
      const { url, key } = await supervisor.server();
      return { url, credential: `${key}.${named}` };
    });
    this.#supervisor = supervisor;
  }

  /** Waits until the running requests are answered, and the server has ended. */
  close(): Promise<void> {
    return this.#supervisor.close();
  }
}

/** Starts querygate with a policy file. It fails with querygate's own words if the policy does not load. */
export async function start(
  policy: string | URL,
  { program = findProgram(), log = logNotable }: StartOptions = {},
): Promise<Child> {
  // The working folder may have changed by the time of a later start.
  const file = typeof policy === "string" ? absolute(policy) : fileURLToPath(policy);
  const supervisor = new Supervisor((onGone) => launch(file, { program, log }, onGone));
  await supervisor.server();
  return new Child(supervisor);
}
