export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };

/** A query as JSON, or the text of one. A `bigint` in it is sent as a string of digits. */
export type Plan = object | string;

/** The attributes of the user for whom a request is made. They come from your session, never from a model. */
export type Caller = object;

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
  /** Null if no response came. */
  readonly status: number | null;
  readonly requestId: string | null;
  readonly retryAfterSeconds: number | null;

  constructor(response: Response | null, body: { error: string; message: string; errors?: Issue[] }, cause?: unknown) {
    const issues = body.errors ?? [];
    const places = issues.filter(({ path }) => path).map(({ path, message }) => `${path}: ${message}`);
    super([body.message, ...places].join("\n"), cause === undefined ? {} : { cause });
    this.code = body.error;
    this.issues = issues;
    this.status = response?.status ?? null;
    this.requestId = response?.headers.get("X-Request-Id") ?? null;
    this.retryAfterSeconds = Number(response?.headers.get("Retry-After")) || null;
  }
}

/** One of a caller's tools. A refusal is a reply for the model, so `call` throws only if no reply comes. */
export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: "object"; [key: string]: unknown };
  call: (input: unknown, signal?: AbortSignal) => Promise<string>;
}
