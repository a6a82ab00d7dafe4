// Lines up what two callers can reach.
import { boundsInWords, entryInWords, relationInWords, rowsInWords } from "../access/access_words";
import type { Access, Column, Row } from "../api";
import { counted, shortened, tokens } from "../figures";

const SESSION = "Time zone and connection";

export interface Line {
  group: string;
  item: string;
  /** Absent for a caller who lacks the item. */
  sides: [string?, string?];
  differs: boolean;
}

interface Fact {
  group: string;
  kind: string;
  item: string;
  text: string;
  description?: string;
  /** What else must agree, beyond the text. */
  rest?: unknown;
}

function columnFact(group: string, column: Column): Fact {
  const text = [column.grants.join(", ") || "nothing", ...boundsInWords(column)].join("; ");
  return { group, kind: "column", item: column.name, text, description: column.description, rest: column };
}

/** With the description where it differs, as it does for a term that reads masked values. */
const inWords = (fact?: Fact, other?: Fact) =>
  fact?.description && other && fact.description !== other.description
    ? `${fact.text} (${fact.description})`
    : fact?.text;

function factsOf(access: Access): Fact[] {
  const resources = access.resources.flatMap((resource): Fact[] => {
    const group = resource.name;
    return [
      { group, kind: "scope", item: "scope", text: rowsInWords(resource) },
      { group, kind: "entry", item: "entry", text: entryInWords(resource) },
      ...resource.columns.map((column) => columnFact(group, column)),
      ...resource.relations.map((each) => ({ group, kind: "relation", item: each.name, text: relationInWords(each) })),
    ];
  });
  const tools = access.tools.map((tool) => {
    const text = `${tokens(tool.bytes)} · ${counted(tool.bytes, "byte")}`;
    return { group: "Tools and their cost", kind: "tool", item: tool.name, text, rest: tool };
  });
  const session = access.session.map(({ name, text }) => ({ group: SESSION, kind: "session", item: name, text }));
  const knowledge = access.knowledge.map(({ kind, title, text, resource }) => {
    return {
      group: "Knowledge",
      kind,
      item: title || shortened(text, 60),
      text: `${kind}${resource && ` on ${resource}`}`,
      rest: text,
    };
  });
  return [...session, ...resources, ...knowledge, ...tools];
}

/** By group, with the tools last. */
export function compare(first: Access, second: Access): Line[] {
  const groups = new Map<string, Map<string, [Fact?, Fact?]>>([[SESSION, new Map()]]);
  for (const { name } of [...first.resources, ...second.resources]) groups.set(name, new Map());
  [first, second].forEach((access, side) => {
    for (const fact of factsOf(access)) {
      const pairs = groups.get(fact.group) ?? new Map<string, [Fact?, Fact?]>();
      const pair = pairs.get(`${fact.kind} ${fact.item}`) ?? [];
      pair[side] = fact;
      groups.set(fact.group, pairs.set(`${fact.kind} ${fact.item}`, pair));
    }
  });
  return [...groups].flatMap(([group, pairs]) =>
    [...pairs.values()].map(([one, other]): Line => ({
      group,
      item: one?.item ?? other?.item ?? "",
      sides: [inWords(one, other), inWords(other, one)],
      differs: JSON.stringify(one) !== JSON.stringify(other),
    })),
  );
}

/** The rows that the other result lacks. A row that occurs twice needs two there. */
export function unmatched(rows: Row[], others: Row[]): Set<Row> {
  const left = new Map<string, number>();
  const count = (row: Row, change: number) => {
    const key = JSON.stringify(row);
    left.set(key, (left.get(key) ?? 0) + change);
    return left.get(key) ?? 0;
  };
  for (const row of others) count(row, 1);
  return new Set(rows.filter((row) => count(row, -1) < 0));
}
