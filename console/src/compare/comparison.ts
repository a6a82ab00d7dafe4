// Lines up what two callers can reach.
import { entryInWords, relationInWords, rowsInWords } from "../access/access_words";
import type { Access, Column } from "../api";
import { counted, tokens } from "../figures";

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
  /** What else must agree, beyond the text. */
  rest?: unknown;
}

const columnInWords = ({ grants }: Column) => grants.join(", ") || "nothing";

function factsOf(access: Access): Fact[] {
  const resources = access.resources.flatMap((resource): Fact[] => {
    const group = resource.name;
    return [
      { group, kind: "scope", item: "scope", text: `${rowsInWords(resource)}; ${entryInWords(resource)}` },
      ...resource.columns.map((rest) => ({ group, kind: "column", item: rest.name, text: columnInWords(rest), rest })),
      ...resource.relations.map((each) => ({ group, kind: "relation", item: each.name, text: relationInWords(each) })),
    ];
  });
  const tools = access.tools.map((tool) => {
    const text = `${tokens(tool.bytes)} · ${counted(tool.bytes, "byte")}`;
    return { group: "Tools and their cost", kind: "tool", item: tool.name, text, rest: tool };
  });
  return [...resources, ...tools];
}

/** By group, with the tools last. */
export function compare(first: Access, second: Access): Line[] {
  const groups = new Map<string, Map<string, [Fact?, Fact?]>>();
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
      sides: [one?.text, other?.text],
      differs: JSON.stringify(one) !== JSON.stringify(other),
    })),
  );
}
