// Reads and lays out JSON as text, so that every number keeps its digits.
import { jsonLanguage } from "@codemirror/lang-json";
import type { SyntaxNode } from "@lezer/common";

export interface Range {
  from: number;
  to: number;
}

const PUNCTUATION = new Set(["{", "}", "[", "]", ",", ":"]);

function parts(node: SyntaxNode): SyntaxNode[] {
  const found = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!PUNCTUATION.has(child.name)) found.push(child);
  }
  return found;
}

export const textOf = (text: string, range: Range) => text.slice(range.from, range.to);

/** The value at the top, or else the place of the first mistake. */
export function parse(text: string): { top: SyntaxNode } | { mistake: Range } {
  const tree = jsonLanguage.parser.parse(text);
  for (const cursor = tree.cursor(); cursor.next();) {
    if (cursor.type.isError) return { mistake: { from: cursor.from, to: cursor.to } };
  }
  const top = tree.topNode.firstChild;
  return top ? { top } : { mistake: { from: 0, to: 0 } };
}

export interface Member {
  /** A key, or an index in digits. */
  step: string;
  name?: SyntaxNode;
  value: SyntaxNode;
}

/** Of an object or a list that has no mistake. */
export function members(text: string, node: SyntaxNode): Member[] {
  return parts(node).map((part, index) => {
    const [name, value] = part.name === "Property" ? parts(part) : [];
    return name && value
      ? { step: JSON.parse(textOf(text, name)) as string, name, value }
      : { step: String(index), value: part };
  });
}

/** The keys or indexes at the top, each with its value as JSON. */
export function entries(text: string): [string, string][] {
  const parsed = parse(text);
  return "top" in parsed ? members(text, parsed.top).map(({ step, value }) => [step, textOf(text, value)]) : [];
}

/** Puts on one line whatever fits in `width`, except the top. Text that is not JSON stays as it is. */
export function layOut(text: string, width = 76): string {
  const write = (node: SyntaxNode, indent: string | null, taken: number): string => {
    if (node.name !== "Object" && node.name !== "Array") return textOf(text, node);
    const [open, close] = node.name === "Object" ? ["{", "}"] : ["[", "]"];
    const each = (inner: string | null) =>
      members(text, node).map(({ name, value }) => {
        const start = (inner ?? "") + (name ? `${textOf(text, name)}: ` : "");
        return start + write(value, inner, start.length);
      });
    const flat = each(null);
    const line = open + flat.join(", ") + close;
    if (indent === null || flat.length === 0 || taken + line.length < width) return line;
    return `${open}\n${each(`${indent}  `).join(",\n")}\n${indent}${close}`;
  };
  const parsed = parse(text);
  return "top" in parsed ? write(parsed.top, "", width) : text;
}
