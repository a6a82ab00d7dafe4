// Which keys and words may stand at a place, by the JSON Schema that the gate gives for this caller.
import type { Schema } from "../api";
import type { Holder } from "./cursor_place";
import { isPlan } from "./names";
import { slotOf } from "./short_form";

/** The alternatives that a schema stands for, with references followed. */
function formsOf(grammar: Schema, schema: Schema | undefined): Schema[] {
  if (schema?.$ref) return formsOf(grammar, grammar.$defs?.[schema.$ref.replace("#/$defs/", "")]);
  return schema?.anyOf?.flatMap((form) => formsOf(grammar, form)) ?? (schema ? [schema] : []);
}

/** What may stand under `key`, or as an item of a list. */
export function formsIn(grammar: Schema, holder: Holder, key: string): Schema[] {
  return formsFor(grammar, holder).flatMap((form) =>
    formsOf(grammar, holder.isList ? form.items : form.properties?.[key]),
  );
}

/** The schema is of the long form. So an object inside a short one gets the forms of a plan, or of a selected term. */
function formsAt(grammar: Schema, holder: Holder): Schema[] {
  if (!holder.parent) return [grammar];
  const forms = formsIn(grammar, holder.parent, holder.key);
  if (holder.isList || (forms.length > 0 && (holder.key === "plan" || !isPlan(holder)))) return forms;
  if (isPlan(holder)) return [grammar];
  const isTerm = ["term", "left", "right"].includes(slotOf(holder));
  return isTerm ? formsOf(grammar, grammar.properties?.select).flatMap(({ items }) => formsOf(grammar, items)) : [];
}

/** The forms that a holder may have. Where its keys fit only some, those. */
export function formsFor(grammar: Schema, holder: Holder): Schema[] {
  const forms = formsAt(grammar, holder);
  const fitting = forms.filter(({ properties = {} }) => [...holder.texts.keys()].every((key) => key in properties));
  return holder.isList || fitting.length === 0 ? forms : fitting;
}
