// A caller is JSON text. These turn its attributes into what a field shows, and back.
import type { Attribute } from "./api";
import { entries, parse } from "./json_text";

function shown(json: string): string {
  return json.startsWith('"') ? (JSON.parse(json) as string) : json;
}

/** What does not fit the type stays text, for the gate to judge. */
function written(text: string, type: string): string {
  const bare = type === "boolean" ? /^(true|false)$/ : /^-?(0|[1-9]\d*)(\.\d+)?$/;
  const isBare = ["integer", "number", "boolean"].includes(type) && bare.test(text.trim());
  return isBare ? text.trim() : JSON.stringify(text);
}

/** An empty field is a missing attribute. A list is written with commas, and anything awkward as JSON. */
export function fromField(text: string, { type, list }: Attribute): string | undefined {
  if (text === "") return undefined;
  if (/^["[{]/.test(text) && "top" in parse(text)) return text;
  if (!list) return written(text, type);
  const items = text.split(",").filter((item) => item.trim() !== "");
  return `[${items.map((item) => written(item.trim(), type)).join(",")}]`;
}

export function toField(json: string | undefined, attribute: Attribute): string {
  if (json === undefined || json === "null") return "";
  const plain = json.startsWith("[")
    ? entries(json)
        .map(([, item]) => shown(item))
        .join(", ")
    : shown(json);
  return fromField(plain, attribute) === json ? plain : json;
}

export function withAttribute(caller: string, name: string, json: string | undefined): string {
  const attributes = new Map(entries(caller));
  if (json === undefined) attributes.delete(name);
  else attributes.set(name, json);
  return `{${[...attributes].map(([key, value]) => `${JSON.stringify(key)}:${value}`).join(",")}}`;
}

/** `id: ann · tenant_id: 1`. */
export function callerInBrief(caller: string): string {
  if (caller === "{}") return "no attributes";
  const parts = entries(caller).map(([name, json]) => `${name}: ${shown(json)}`);
  return parts.join(" · ") || caller;
}
