// Which columns, relations and aliases a place in a plan can name.
import type { Access, Column, Resource } from "../api";
import type { Holder } from "./cursor_place";

const isPlan = (holder: Holder) => !holder.parent || holder.key === "plan";

export function planAround(holder: Holder): Holder {
  return isPlan(holder) || !holder.parent ? holder : planAround(holder.parent);
}

/** The entries of one of a plan's lists. */
export const entriesOf = (plan: Holder, key: string) => plan.children.find((list) => list.key === key)?.children ?? [];

export const aliasesIn = (plan: Holder, key: string) =>
  entriesOf(plan, key).flatMap(({ texts }) => texts.get("as") ?? []);

/** The steps of this plan and of those around it. */
export function stepsAt(holder: Holder): Holder[] {
  const plan = planAround(holder);
  return [...entriesOf(plan, "with"), ...(plan.parent ? stepsAt(plan.parent) : [])];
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
    const step = stepsAt(holder).find(({ texts }) => texts.get("as") === name);
    const plan = step?.children.find(({ key }) => key === "plan");
    return { resource: this.resource(name), aliases: plan && aliasesIn(plan, "select"), depth: 0 };
  }

  /** Where paths start: at the plan's resource, or inside a relation test at its target. */
  start(holder: Holder): Stop {
    if (isPlan(holder) || !holder.parent) return this.source(holder, holder.texts.get("resource"));
    const tested = holder.key === "filters" ? holder.parent.texts.get("relation") : undefined;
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
    const steps = (holder.texts.get("column") ?? "").split(".");
    const last = steps.pop();
    return this.follow(holder, steps).resource?.columns.find(({ name }) => name === last);
  }
}
