// Tells where the cursor is in a plan. The text is half-written, so this reads tokens and forgives any order of them.

/** An object or a list. */
export interface Holder {
  isList: boolean;
  parent?: Holder;
  /** The key that it stands under. An item has its list's. */
  key: string;
  /** Each key with its value if that is a string, apart from the one at the cursor. */
  texts: Map<string, string>;
  children: Holder[];
  /** Its place in its parent, counted in commas. */
  index: number;
  /** How many commas it holds so far. */
  commas: number;
  /** A list's items that are words, by place, apart from the one at the cursor. */
  words: (string | undefined)[];
}

export interface Place {
  holder: Holder;
  /** The key whose value is being written. Absent where a key or a list's item is. */
  key?: string;
  /** In a list, which item is being written. */
  index: number;
  /** The word at the cursor, with its quotes if it has any. */
  from: number;
  to: number;
  /** A colon follows the word. */
  hasColon: boolean;
}

const TOKENS = /"(?:[^"\\\n]|\\.)*"?|[{}[\],:]|[^\s"{}[\],:]+/g;

export function placeAt(text: string, cursor: number): Place | undefined {
  let holder: Holder | undefined;
  let name = "";
  let key: string | undefined;
  let place: Place | undefined;
  const here = (from: number, to: number) =>
    holder && { holder, key, index: holder.commas, from, to, hasColon: /^\s*:/.test(text.slice(to)) };
  let passed = false;
  for (const { 0: token, index: from } of text.matchAll(TOKENS)) {
    const to = from + token.length;
    const isWord = !"{}[],:".includes(token);
    const isClosed = token.length > 1 && token.endsWith('"');
    const atCursor = isWord && from < cursor && (cursor < to || (cursor === to && !isClosed));
    if (!passed && (atCursor || to > cursor)) {
      place = atCursor ? here(from, to) : here(cursor, cursor);
      passed = true;
    }
    if (token === "{" || token === "[") {
      const under = holder?.isList ? holder.key : (key ?? "");
      const child: Holder = {
        isList: token === "[",
        parent: holder,
        key: under,
        texts: new Map(),
        children: [],
        index: holder?.commas ?? 0,
        commas: 0,
        words: [],
      };
      holder?.children.push(child);
      holder = child;
    } else if (token === "}" || token === "]") {
      holder = holder?.parent;
    } else if (token === "," && holder) {
      holder.commas += 1;
    } else if (isWord && !atCursor) {
      name = token.replace(/^"|"$/g, "");
      if (holder?.isList) holder.words[holder.commas] = name;
      else holder?.texts.set(key ?? name, key === undefined ? "" : name);
    }
    key = token === ":" ? name : undefined;
  }
  return passed ? place : here(cursor, cursor);
}
