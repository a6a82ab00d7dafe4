// Offers what this caller may write at the cursor. It only suggests; the gate's check has the last word.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";

import type { Access, Column, Schema } from "../api";
import { type Holder, type Place, placeAt } from "./cursor_place";
import { formsFor, formsIn } from "./grammar";
import { aliasesIn, clauseOf, Names, planAround, stepsAt } from "./names";
import { calledBy, CONNECTIVES, QUANTIFIERS, slotIn } from "./short_form";

const PERIODS = ["week", "month", "quarter", "year", "fiscal_quarter", "fiscal_year"];
const WINDOWS = [
  ...["today", "yesterday", "tomorrow", "last_7_days", "last_30_days", "next_30_days", "last_12_months"],
  ...PERIODS.flatMap((period) => [`this_${period}`, `last_${period}`, `next_${period}`]),
  ...PERIODS.slice(1).map((period) => `${period}_to_date`),
];

interface Offer extends Completion {
  /** What replaces the word; by default the label as a string. */
  json?: string;
  /** How far from its end the cursor is left, for more to be written there. */
  back?: number;
}

const words = (list: string[]): Offer[] => list.map((label) => ({ label, type: "word" }));

function emptyValue(key: string, [form]: Schema[]): { text: string; back: number } {
  if (/^(select|group_by|sort|partition_by|filters|having|qualify|on)$/.test(key)) return { text: '[""]', back: 2 };
  if (form?.type === "array") return { text: "[{}]", back: 2 };
  if (form?.type === "object") return { text: "{}", back: 1 };
  return form?.type === "string" || form?.enum ? { text: '""', back: 1 } : { text: "", back: 0 };
}

function keys({ grammar }: Access, { holder, hasColon }: Place): Offer[] {
  const names = new Set(formsFor(grammar, holder).flatMap(({ properties = {} }) => Object.keys(properties)));
  return [...names]
    .filter((name) => !holder.texts.has(name))
    .map((label, index) => {
      const { text, back } = emptyValue(label, formsIn(grammar, holder, label));
      return { label, type: "key", boost: -index, ...(hasColon ? {} : { json: `"${label}": ${text}`, back }) };
    });
}

function mayStand(column: Column, holder: Holder): boolean {
  const called =
    calledBy(holder) ??
    holder.texts.get("function") ??
    (holder.key === "args" && holder.parent?.parent?.texts.get("function"));
  const clause = clauseOf(holder);
  if (column.grants.includes("measure")) return ["select", "having", "sort"].includes(clause);
  if (clause === "similar") return column.type === "vector";
  if (called) return column.computable || column.aggregates.includes(called);
  if (clause === "group_by") return column.groupable;
  if (clause === "sort") return column.sortable;
  if (clause === "having") return false;
  return clause === "select" ? column.selectable || column.aggregates.length > 0 : column.operators.length > 0;
}

/** The names that can follow the last dot of what is typed. */
function paths(access: Access, holder: Holder, key: string, typed: string): Offer[] {
  const names = new Names(access);
  const plan = planAround(holder);
  const steps = typed.split(".").slice(0, -1);
  const stop = names.follow(key === "outer" ? (plan.parent ?? plan) : holder, steps);
  const whole = (name: string) => JSON.stringify([...steps, name].join("."));
  const onward = (name: string, detail: string): Offer =>
    key === "relation"
      ? { label: name, detail, type: "relation", json: whole(name) }
      : { label: `${name}.`, detail, type: "relation", json: whole(`${name}.`), back: 1, boost: -1 };

  const relations = stop.depth < access.relationDepth ? (stop.resource?.relations ?? []) : [];
  const offers = relations.map(({ name, many, target }) => onward(name, `${many ? "many" : "one"} of ${target}`));
  if (key === "relation") return offers;
  if (stop.pivot?.columns.length) offers.push(onward("pivot", stop.pivot.name));
  const aliases = [...(stop.aliases ?? [])];
  if (steps.length === 0) {
    offers.push(...[...names.joins(holder).keys()].map((name) => onward(name, "join")));
    if (["sort", "having", "qualify", "group_by"].includes(clauseOf(holder))) aliases.push(...aliasesIn(plan));
  }
  for (const label of aliases) offers.push({ label, detail: "alias", type: "column", json: whole(label) });
  for (const column of stop.resource?.columns.filter((each) => mayStand(each, holder)) ?? []) {
    const { name: label, type: detail, description } = column;
    offers.push({ label, detail, info: description || undefined, type: "column", json: whole(label) });
  }
  return offers;
}

function functions(access: Access, column?: Column): Offer[] {
  return access.functions
    .filter(({ name }) => !column || column.computable || column.aggregates.includes(name))
    .map(({ name, signature, description }) => {
      return { label: name, detail: signature.slice(name.length), info: description, type: "function" };
    });
}

function valuesFor(column: Column, operator: string | undefined): Offer[] {
  if (operator === "within") return words(WINDOWS);
  const allowed = column.filterValues ?? column.labels;
  return allowed.map((json) => ({ label: json.replace(/^"|"$/g, ""), type: "word", json }));
}

/** Undefined where the list is no short form. */
function items(access: Access, { holder: list, index }: Place, typed: string): Offer[] | undefined {
  const names = new Names(access);
  switch (slotIn(list, index, true)) {
    case "function":
      return [...functions(access), ...words(["+", "-", "*", "/", "if"])];
    case "term":
      return paths(access, list, "column", typed);
    case "left":
      return [...paths(access, list, "column", typed), ...(typed.includes(".") ? [] : words(CONNECTIVES))];
    case "operator": {
      const isRelation = names.follow(list, (list.words[0] ?? "").split(".")).resource;
      return words(names.columnOf(list)?.operators ?? (isRelation ? QUANTIFIERS : []));
    }
    case "right": {
      const comparison = slotIn(list, 1, true) === "operator" ? list : (list.parent ?? list);
      const column = names.columnOf(comparison);
      return column ? valuesFor(column, comparison.words[1]) : [];
    }
    default:
      return undefined;
  }
}

function values(access: Access, place: Place, typed: string): Offer[] {
  const { holder: list } = place;
  const short = list.isList ? items(access, place, typed) : undefined;
  if (short) return short;
  const [holder, key] = list.isList && list.parent ? [list.parent, list.key] : [list, place.key ?? ""];
  if (["column", "relation", "outer"].includes(key)) return paths(access, holder, key, typed);
  if (key === "resource") {
    const roots = access.resources.filter(({ root }) => root);
    return [
      ...roots.map(({ name, description }) => ({ label: name, info: description || undefined, type: "relation" })),
      ...words([...stepsAt(holder).keys()]),
    ];
  }
  const column = new Names(access).columnOf(holder);
  if (key === "function") return functions(access, column);
  if (column && !holder.texts.has("function")) {
    if (key === "operator") return words(column.operators);
    if (key === "bucket") return words(column.buckets);
    if (key === "value") return valuesFor(column, holder.texts.get("operator"));
  }
  const forms = formsIn(access.grammar, list, key);
  if (forms.length === 1 && forms[0]?.type === "boolean")
    return ["true", "false"].map((label) => ({ label, json: label }));
  return words([...new Set(forms.flatMap((form) => form.enum ?? []))]);
}

export function completePlan(access: Access | undefined, context: CompletionContext): CompletionResult | null {
  const text = context.state.doc.toString();
  const place = access && placeAt(text, context.pos);
  if (!place || (place.from === place.to && !context.explicit)) return null;
  const quoted = place.from < place.to && text[place.from] === '"';
  // In sort, a minus before a name is kept.
  const sign = quoted && place.holder.key === "sort" && place.holder.isList && text[place.from + 1] === "-" ? "-" : "";
  const start = place.from + (quoted ? 1 : 0) + sign.length;
  const typed = text.slice(start, context.pos);
  const offers = place.key === undefined && !place.holder.isList ? keys(access, place) : values(access, place, typed);

  // A string that is not closed runs to the end of the line, and the rest of that line must stay.
  const line = context.state.doc.lineAt(context.pos).text;
  const isClosed = !line.replace(/"(?:[^"\\]|\\.)*"/g, "").includes('"');
  const rest = /^[\w.!<>=-]*"?/.exec(text.slice(context.pos, place.to))?.[0] ?? "";
  const end = quoted && isClosed ? place.to : context.pos + rest.length;
  const apply = (view: EditorView, offer: Offer) => {
    const { back } = offer;
    const json = (offer.json ?? JSON.stringify(offer.label)).replace(/^"/, `"${sign}`);
    // The list may be picked from while more letters are on their way to it.
    const to = end + view.state.doc.length - text.length;
    view.dispatch({
      changes: { from: place.from, to, insert: json },
      selection: { anchor: place.from + json.length - (back ?? 0) },
      annotations: pickedCompletion.of(offer),
    });
    if (back !== undefined) startCompletion(view);
  };
  return { from: start + typed.lastIndexOf(".") + 1, options: offers.map((offer) => ({ ...offer, apply })) };
}
