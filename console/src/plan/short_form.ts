// What stands at a place in a list of the short form. Position alone decides, as it does in the gate.
import type { Holder } from "./cursor_place";

export type Slot = "terms" | "term" | "function" | "conditions" | "condition" | "left" | "operator" | "right" | "other";

export const QUANTIFIERS = ["any", "none", "all"];
export const CONNECTIVES = ["and", "or", "not"];

function slotUnder(key: string): Slot {
  if (["select", "group_by", "sort", "partition_by", "args"].includes(key)) return "terms";
  if (["filters", "when", "on", "having", "qualify"].includes(key)) return "condition";
  if (["left", "right", "then", "else"].includes(key)) return "term";
  return key === "conditions" ? "conditions" : "other";
}

function slotInCondition({ words: [first, second] }: Holder, index: number, isWord: boolean): Slot {
  if (index > 0 && CONNECTIVES.includes(first ?? "")) return "condition";
  if (index === 0) return isWord || second !== undefined ? "left" : "condition";
  if (index === 1) return isWord ? "operator" : "condition";
  return second === undefined || QUANTIFIERS.includes(second) ? "condition" : "right";
}

/** What an item of a list stands for. A word there is read differently from a list or an object. */
export function slotIn(list: Holder, index: number, isWord: boolean): Slot {
  const slot = slotOf(list);
  if (slot === "terms") return "term";
  if (slot === "conditions") return "condition";
  if (slot === "condition") return slotInCondition(list, index, isWord);
  if (slot === "right" && /^(in|not_in|between|has_a..)$/.test(list.parent?.words[1] ?? "")) return "right";
  if (!["term", "left", "right"].includes(slot)) return "other";
  if (index === 0) return "function";
  return list.words[0] === "if" && index % 2 === 1 ? "condition" : "term";
}

export function slotOf(holder: Holder): Slot {
  return holder.parent?.isList ? slotIn(holder.parent, holder.index, false) : slotUnder(holder.key);
}

/** The function that a list calls, if it is a call. */
export function calledBy(list: Holder): string | undefined {
  const isCall = list.isList && slotIn(list, 0, true) === "function";
  return isCall && !["asc", "desc"].includes(list.words[0] ?? "") ? list.words[0] : undefined;
}

/** The relation at which a condition's paths start, if a relation test holds it. */
export function relationTested({ parent, key, index }: Holder): string | undefined {
  if (!parent?.isList) return key === "filters" ? parent?.texts.get("relation") : undefined;
  return index === 2 && QUANTIFIERS.includes(parent.words[1] ?? "") ? parent.words[0] : undefined;
}
