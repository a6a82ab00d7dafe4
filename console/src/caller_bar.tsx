import { useState } from "preact/hooks";

import type { Attribute } from "./api";
import { callerInBrief, fromField, toField, withAttribute } from "./caller";
import { entries } from "./json_text";

interface FieldProps {
  attribute: Attribute;
  json: string | undefined;
  mistyped: boolean;
  onChange: (json: string | undefined) => void;
}

function Field({ attribute, json, mistyped, onChange }: FieldProps) {
  // What was typed stays as it is for as long as it means the caller's value, so that `a, ` keeps its comma.
  const [typed, setTyped] = useState("");
  const kind = attribute.list ? `${attribute.type}, …` : attribute.type;
  return (
    <label class="field" data-wide={attribute.list || attribute.type === "uuid"}>
      <span>{attribute.name}</span>
      <input
        type="text"
        value={fromField(typed, attribute) === json ? typed : toField(json, attribute)}
        placeholder={kind}
        title={attribute.list ? "Items with commas, or [] for none. An empty field is a missing attribute." : undefined}
        spellcheck={false}
        autocomplete="off"
        aria-invalid={mistyped}
        onInput={({ currentTarget: { value } }) => {
          setTyped(value);
          onChange(fromField(value, attribute));
        }}
      />
    </label>
  );
}

interface Props {
  label: string;
  attributes: Attribute[];
  known: string[];
  caller: string;
  mistyped?: string[];
  onChange: (caller: string) => void;
}

/** A field for each attribute that the policy declares. */
export function CallerBar({ label, attributes, known, caller, mistyped = [], onChange }: Props) {
  const values = new Map(entries(caller));
  return (
    <div class="caller-bar" role="group" aria-label={label}>
      <strong>{label}</strong>
      {attributes.map((attribute) => (
        <Field
          key={attribute.name}
          attribute={attribute}
          json={values.get(attribute.name)}
          mistyped={mistyped.includes(attribute.name)}
          onChange={(json) => onChange(withAttribute(caller, attribute.name, json))}
        />
      ))}
      {mistyped.length > 0 && (
        <span class="text-bad" role="status">
          Not of the declared type, and so missing: {mistyped.join(", ")}
        </span>
      )}
      <select
        aria-label="Known callers"
        value={known.includes(caller) ? caller : ""}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        <option value="" disabled>
          Known callers
        </option>
        {known.map((each) => (
          <option value={each}>{callerInBrief(each)}</option>
        ))}
      </select>
    </div>
  );
}
