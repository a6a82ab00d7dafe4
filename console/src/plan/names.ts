// Which columns, relations and aliases a place in a plan can name.
import type { Access, Column, Resource } from "../api";
import type { Holder } from "./cursor_place";
import { relationTested } from "./short_form";

export function isPlan({ parent, key, texts }: Holder): boolean {
  const isNamedStep = parent?.key === "with" && !parent.isList && parent.parent?.isList === false;
  return !parent || key === "plan" || isNamedStep || (key !== "join" && texts.has("resource"));
}

export function planAround(holder: Holder): Holder {
  return isPlan(holder) || !holder.parent ? holder : planAround(holder.parent);
}

/** The entries of one of a plan's lists. */
export const entriesOf = (plan: Holder, key: string) => plan.children.find((list) => list.key === key)?.children ?? [];

/** The names that a plan's `select` gives with `as`. A call has that key in its last item. */
export const aliasesIn = (plan: Holder) =>
  entriesOf(plan, "select").flatMap((entry) => (entry.isList ? entry.children.at(-1) : entry)?.texts.get("as") ?? []);

function columnsOfStep(plan: Holder): string[] {
  const paths = plan.children.find(({ key }) => key === "select")?.words ?? [];
  return [...paths.flatMap((path) => path?.replaceAll(".", "_") ?? []), ...aliasesIn(plan)];
}

/** The steps of this plan and of those around it, each with its own plan. */
export function stepsAt(holder: Holder): Map<string, Holder | undefined> {
  const plan = planAround(holder);
  const steps = plan.parent ? stepsAt(plan.parent) : new Map<string, Holder | undefined>();
  for (const entry of entriesOf(plan, "with")) {
    if (isPlan(entry)) steps.set(entry.key, entry);
    else steps.set(entry.texts.get("as") ?? "", entry.children.find(isPlan));
  }
  return steps;
}

/** The key of the plan's clause that holds this, or `filters` inside a condition anywhere. */
export function clauseOf(holder: Holder): string {
  const inCondition = ["filters", "when", "on"].includes(holder.key);
  return inCondition || !holder.parent || isPlan(holder.parent) ? holder.key : clauseOf(holder.parent);
}

/** Where a path has led: a resource, or the aliases of a step. */
export interface Stop {
  resource?: Resource;
  aliases?: string[];
  /** The link table of the relation that led here. */
  pivot?: Resource;
  /** How many relations were followed. */
  depth: number;
}

export class Names {
  constructor(private readonly access: Access) {}

  private resource(name: string | undefined): Resource | undefined {
    return this.access.resources.find((resource) => resource.name === name);
  }

  private source(holder: Holder, name: string | undefined): Stop {
    const plan = stepsAt(holder).get(name ?? "");
    return { resource: this.resource(name), aliases: plan && columnsOfStep(plan), depth: 0 };
  }

  /** Where paths start: at the plan's resource, or inside a relation test at its target. */
  start(holder: Holder): Stop {
    if (isPlan(holder) || !holder.parent) return this.source(holder, holder.texts.get("resource"));
    const tested = relationTested(holder);
    return tested ? this.follow(holder.parent, tested.split(".")) : this.start(holder.parent);
  }

  /** The joins of the plan, by the names that paths give them. */
  joins(holder: Holder): Map<string, string | undefined> {
    const entries = entriesOf(planAround(holder), "join");
    return new Map(entries.map(({ texts }) => [texts.get("as") ?? texts.get("resource") ?? "", texts.get("resource")]));
  }

  follow(holder: Holder, steps: string[]): Stop {
    const joins = this.joins(holder);
    return steps.reduce((stop: Stop, step, index): Stop => {
      if (index === 0 && joins.has(step)) return this.source(holder, joins.get(step));
      if (step === "pivot") return { resource: stop.pivot, depth: Infinity };
      const relation = stop.resource?.relations.find(({ name }) => name === step);
      return { resource: this.resource(relation?.target), pivot: this.resource(relation?.via), depth: stop.depth + 1 };
    }, this.start(holder));
  }

  /** The column that a term or a condition names. */
  columnOf(holder: Holder): Column | undefined {
    const steps = ((holder.isList ? holder.words[0] : holder.texts.get("column")) ?? "").split(".");
    const last = steps.pop();
    return this.follow(holder, steps).resource?.columns.find(({ name }) => name === last);
  }
}
