// Finds the text that each of the gate's errors is about.
import type { Issue } from "../api";
import { type Member, members, parse, type Range } from "../json_text";

export interface Mark {
  issue: Issue;
  /** Absent when the error is about no part of the text, as with an incomplete caller. */
  range?: Range;
  /** The JSON to put in the range's place, where the gate suggests a name. */
  mended?: string;
}

/** A key of `sort` keeps its direction. */
function mend(written: string, { path, did_you_mean: name }: Issue): string {
  const [, sign = "", direction = ""] = /^"(-?).*?( asc| desc)?"$/i.exec(written) ?? [];
  return JSON.stringify(/(^|\.)sort(\.\d+)?$/.test(path) ? `${sign}${name ?? ""}${direction}` : name);
}

export function marksFor(text: string, issues: Issue[]): Mark[] {
  const parsed = parse(text);
  return issues.map((issue) => {
    if ("mistake" in parsed) return { issue, range: parsed.mistake };
    if (issue.path === "") return { issue };
    let reached: Member = { step: "", value: parsed.top };
    for (const step of issue.path.split(".")) {
      const next = members(text, reached.value).findLast((member) => member.step === step);
      // What is missing is blamed on the bracket that should hold it.
      if (!next) return { issue, range: { from: reached.value.from, to: reached.value.from + 1 } };
      reached = next;
    }
    const node = (issue.code.endsWith("_key") && reached.name) || reached.value;
    const mendable = issue.did_you_mean && (node.name === "String" || node.name === "PropertyName");
    return {
      issue,
      range: { from: node.from, to: node.to },
      mended: mendable ? mend(text.slice(node.from, node.to), issue) : undefined,
    };
  });
}
