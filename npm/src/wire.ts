// Requests and responses over HTTP. Every failure becomes a QuerygateError, unless the caller's own signal caused it.
import { type Options, QuerygateError } from "./types.js";

/** Where a request goes, and with which credential. */
export interface Destination {
  url: string;
  credential: string;
}

/** The start of the last line of an export that failed. */
const INCOMPLETE = '"THIS EXPORT IS INCOMPLETE. ';

export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) => {
    // A 64-bit id that was rounded on its way here would name another row, or another tenant.
    if (typeof each === "number" && Math.abs(each) > Number.MAX_SAFE_INTEGER && Math.abs(each) <= 2 ** 64) {
      throw new RangeError(`The number ${String(each)} may have been rounded. Give it as a string.`);
    }
    return typeof each === "bigint" ? String(each) : each;
  });
}

export function unavailable(message: string, cause?: unknown): QuerygateError {
  return new QuerygateError(null, { error: "unavailable", message }, cause);
}

async function arrival<Value>(coming: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  try {
    return await coming;
  } catch (cause) {
    signal?.throwIfAborted();
    throw unavailable("querygate could not be reached, or gave no whole answer.", cause);
  }
}

export function send({ url, credential }: Destination, route: string, { signal, prompt }: Options, body?: unknown) {
  const headers = new Headers({ Authorization: `Bearer ${credential}` });
  if (prompt) headers.set("Querygate-Prompt", encodeURIComponent(prompt.slice(0, 2000).toWellFormed()));
  if (body === undefined) return arrival(fetch(`${url}/${route}`, { headers, signal }), signal);
  headers.set("Content-Type", "application/json");
  const text = typeof body === "string" ? body : toJson(body);
  return arrival(fetch(`${url}/${route}`, { method: "POST", headers, signal, body: text }), signal);
}

export async function orThrow(response: Response, signal?: AbortSignal): Promise<Response> {
  if (response.ok) return response;
  // A proxy in between may answer in its own way.
  const isOurs = response.headers.has("X-Request-Id") && response.headers.get("Content-Type") === "application/json";
  const other = { error: "unavailable", message: `The server answered with the status ${String(response.status)}.` };
  throw new QuerygateError(response, isOurs ? ((await arrival(response.json(), signal)) as typeof other) : other);
}

export async function jsonOf<Body>(response: Response, signal?: AbortSignal): Promise<Body> {
  return (await arrival((await orThrow(response, signal)).json(), signal)) as Body;
}

export function textOf(response: Response, signal?: AbortSignal): Promise<string> {
  return arrival(response.text(), signal);
}

export async function exportOf(response: Response, signal?: AbortSignal): Promise<ReadableStream<Uint8Array>> {
  const reader = ((await orThrow(response, signal)).body as ReadableStream<Uint8Array>).getReader();
  let latest: Uint8Array | undefined;
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
    latest = await reader.read().then(
      ({ value }) => value,
      (cause: unknown) => {
        signal?.throwIfAborted();
        // A slow reader does not get the last line, since fetch drops what is unread when the connection breaks.
        const line = new TextDecoder().decode(latest).trimEnd().split("\n").at(-1);
        const reason = line?.startsWith(INCOMPLETE) ? line.slice(INCOMPLETE.length) : "The audit record says why.";
        throw new QuerygateError(
          response,
          { error: "export_incomplete", message: `The export broke off. ${reason}` },
          cause,
        );
      },
    );
    if (latest) controller.enqueue(latest);
    else controller.close();
  };
  return new ReadableStream({ pull, cancel: (reason) => reader.cancel(reason) });
}
