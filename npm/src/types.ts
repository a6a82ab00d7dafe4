export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

export type PlanObject = Readonly<Record<string, unknown>>;

/** A query as JSON, or the text of one. */
export type Plan = PlanObject | string;

/** The attributes of the user for whom a request is made. They come from your session, never from a model. */
export type Caller = Readonly<Record<string, Json>>;

export interface Column {
  type: string;
  unit?: string;
  description?: string;
  per?: string;
}

/** A number that a double cannot hold is a string in its row. */
export interface Answer<Row = Record<string, Json>> {
  resource: string | null;
  columns: Record<string, Column>;
  rows: Row[];
  row_count: number;
  truncated: boolean;
  next_cursor?: string;
}

export interface Options {
  /** Aborting stops the statement in the database. */
  signal?: AbortSignal;
  /** The user's question, for the audit record. */
  prompt?: string;
}

export interface Issue {
  path: string;
  code: string;
  message: string;
  did_you_mean?: string;
}

/** A refusal or a failure. `code` is one of the manual's error codes, such as `invalid_query_plan`. */
export class QuerygateError extends Error {
  override name = "QuerygateError";
  readonly code: string;
  readonly issues: Issue[];
  readonly status: number;
  readonly requestId: string | null;
  readonly retryAfterSeconds: number | null;

  constructor(response: Response, body: { error: string; message: string; errors?: Issue[] }) {
    const issues = body.errors ?? [];
    const places = issues.filter(({ path }) => path).map(({ path, message }) => `${path}: ${message}`);
    super([body.message, ...places].join("\n"));
    this.code = body.error;
    this.issues = issues;
    this.status = response.status;
    this.requestId = response.headers.get("X-Request-Id");
    this.retryAfterSeconds = Number(response.headers.get("Retry-After")) || null;
  }
}

/** One of a caller's tools. A refusal is a reply for the model, so `call` throws only if no reply comes. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: "object"; [key: string]: unknown };
  call: (input: unknown, signal?: AbortSignal) => Promise<string>;
}
