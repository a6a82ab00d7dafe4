import {
  type Answer,
  type Json,
  type Options,
  type Plan,
  type PlanObject,
  QuerygateError,
  type Tool,
} from "./types.js";

export type ExportFormat = "csv" | "jsonl" | "xlsx";

async function orThrow(response: Response): Promise<Response> {
  if (response.ok) return response;
  // A proxy in between may answer in its own way.
  const isOurs = response.headers.has("X-Request-Id") && response.headers.get("Content-Type") === "application/json";
  const other = { error: "unavailable", message: `The server answered with the status ${String(response.status)}.` };
  throw new QuerygateError(response, isOurs ? ((await response.json()) as typeof other) : other);
}

/** `Who` is what names the caller of each request. */
export class Client<Who> {
  readonly #url: string;
  readonly #credential: (who: Who) => string;

  /** Use `connect` or `start`. */
  constructor(url: string, credential: (who: Who) => string) {
    this.#url = url;
    this.#credential = credential;
  }

  async run<Row = Record<string, Json>>(plan: Plan, who: Who, options: Options = {}): Promise<Answer<Row>> {
    const response = await orThrow(await this.#send("query", who, options, plan));
    return (await response.json()) as Answer<Row>;
  }

  /** Each page of the plan's result. The last is `truncated` if paging cannot reach the end. */
  async *pages<Row = Record<string, Json>>(
    plan: PlanObject,
    who: Who,
    options: Options = {},
  ): AsyncGenerator<Answer<Row>> {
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
    const response = await orThrow(await this.#send(`export?format=${options.format ?? "csv"}`, who, options, plan));
    return response.body as ReadableStream<Uint8Array>;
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
        return (response.status === 401 || response.status === 403 ? await orThrow(response) : response).text();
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

  async #offer(who: Who, options: Options) {
    const response = await orThrow(await this.#send("tools", who, options));
    return (await response.json()) as { tools: Omit<Tool, "call">[]; instructions?: string };
  }

  #send(route: string, who: Who, { signal, prompt }: Options, body?: unknown): Promise<Response> {
    const headers = new Headers({ Authorization: `Bearer ${this.#credential(who)}` });
    if (prompt) headers.set("Querygate-Prompt", encodeURIComponent(prompt.slice(0, 2000).toWellFormed()));
    if (body === undefined) return fetch(`${this.#url}/${route}`, { headers, signal });
    headers.set("Content-Type", "application/json");
    const text = typeof body === "string" ? body : JSON.stringify(body);
    return fetch(`${this.#url}/${route}`, { method: "POST", headers, signal, body: text });
  }
}

/** A client of `querygate serve`. Each call takes its user's token or API key. */
export function connect(url: string, { prefix = "ai-query" } = {}): Client<string> {
  return new Client(`${url.replace(/\/$/, "")}/${prefix}`, (token) => token);
}
