import type { Answer, Json, Options, Plan, Tool } from "./types.js";
import { type Destination, exportOf, jsonOf, orThrow, send, textOf } from "./wire.js";

export type ExportFormat = "csv" | "jsonl" | "xlsx";

/** `Who` is what names the caller of each request. */
export class Client<Who> {
  readonly #destination: (who: Who) => Promise<Destination>;

  /** Use `connect` or `start`. */
  constructor(destination: (who: Who) => Promise<Destination>) {
    this.#destination = destination;
  }

  async run<Row = Record<string, Json>>(plan: Plan, who: Who, options: Options = {}): Promise<Answer<Row>> {
    return jsonOf(await this.#send("query", who, options, plan), options.signal);
  }

  /** Each page of the plan's result. The last is `truncated` if paging cannot reach the end. */
  async *pages<Row = Record<string, Json>>(plan: object, who: Who, options: Options = {}): AsyncGenerator<Answer<Row>> {
    // To add the cursor, a text would have to be parsed, which rounds the numbers that a double cannot hold.
    if (typeof plan === "string") throw new TypeError("pages takes a plan as an object, not as text.");
    let page = await this.run<Row>(plan, who, options);
    yield page;
    while (page.next_cursor) yield (page = await this.run<Row>({ ...plan, cursor: page.next_cursor }, who, options));
  }

  /** The whole result as a file. The stream ends in an error if the export breaks off. */
  async export(
    plan: Plan,
    who: Who,
    options: Options & { format?: ExportFormat } = {},
  ): Promise<ReadableStream<Uint8Array>> {
    return exportOf(await this.#send(`export?format=${options.format ?? "csv"}`, who, options, plan), options.signal);
  }

  /** The policy's notes that this caller may read, for a system prompt. */
  async instructions(who: Who, options: Options = {}): Promise<string> {
    return (await this.#offer(who, options)).instructions ?? "";
  }

  async tools(who: Who, options: Options = {}): Promise<Tool[]> {
    return (await this.#offer(who, options)).tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
      call: async (input, signal) => {
        const either = AbortSignal.any([signal, options.signal].filter((each) => each !== undefined));
        const route = `tools/${encodeURIComponent(name)}/call`;
        const response = await this.#send(route, who, { ...options, signal: either }, input ?? {});
        // No model can mend a credential.
        if (response.status === 401 || response.status === 403) await orThrow(response, either);
        return textOf(response, either);
      },
    }));
  }

  /** For `chat.completions.runTools` of OpenAI's SDK. */
  async openaiTools(who: Who, options: Options = {}) {
    return (await this.tools(who, options)).map(({ name, description, inputSchema, call }) => ({
      type: "function" as const,
      function: { name, description, parameters: inputSchema, function: (input: string) => call(input) },
    }));
  }

  /** For `beta.messages.toolRunner` of Anthropic's SDK. */
  async anthropicTools(who: Who, options: Options = {}) {
    return (await this.tools(who, options)).map(({ name, description, inputSchema, call }) => ({
      type: "custom" as const,
      name,
      description,
      input_schema: inputSchema,
      parse: (input: unknown) => input,
      run: (input: unknown, context?: { signal?: AbortSignal | null }) => call(input, context?.signal ?? undefined),
    }));
  }

  async #offer(who: Who, options: Options): Promise<{ tools: Omit<Tool, "call">[]; instructions?: string }> {
    return jsonOf(await this.#send("tools", who, options), options.signal);
  }

  async #send(route: string, who: Who, options: Options, body?: unknown): Promise<Response> {
    if (who === undefined || who === null) throw new TypeError("Each call needs its caller.");
    return send(await this.#destination(who), route, options, body);
  }
}

/** A client of `querygate serve`. Each call takes its user's token or API key. */
export function connect(url: string, { prefix = "ai-query" } = {}): Client<string> {
  return new Client((credential) => Promise.resolve({ url: `${url.replace(/\/$/, "")}/${prefix}`, credential }));
}
