import { useAnswer } from "../answers";
import type { Resource, Risk } from "../api";
import { counted, tokens } from "../figures";
import { Card } from "../parts/card";
import { boundsInWords, entryInWords, relationInWords, rowsInWords } from "./access_words";

interface Props {
  resource: Resource;
  caller: string;
  risks: Risk[];
  startPlan: () => void;
}

function Dictionary({ caller, resource }: { caller: string; resource: string }) {
  const { value, error } = useAnswer("dictionary", { caller, resource }, true);
  return (
    <details>
      <summary>
        <span>Dictionary, as the agent reads it</span>
        <span class="quiet">{value && `${tokens(value.bytes)} · ${counted(value.bytes, "byte")}`}</span>
      </summary>
      <pre>{value?.text ?? error}</pre>
    </details>
  );
}

export function ResourceDetail({ resource, caller, risks, startPlan }: Props) {
  const { name, description, columns, relations, hidden } = resource;
  const subjects = new Set([name, ...[...columns, ...relations].map((part) => `${name}.${part.name}`)]);
  return (
    <Card
      title={name}
      note={description}
      class="resource"
      actions={resource.root && <button onClick={startPlan}>Start a plan</button>}
    >
      <dl class="facts">
        <dt>Scope</dt>
        <dd>
          <span class={`dot ${resource.scopeKind}`} /> <code>{rowsInWords(resource)}</code>
        </dd>
        {resource.synonyms.length > 0 && (
          <>
            <dt>Also called</dt>
            <dd>{resource.synonyms.join(", ")}</dd>
          </>
        )}
        <dt>Entry</dt>
        <dd>{entryInWords(resource) + (resource.open ? "; open to joins, steps and subplans" : "")}</dd>
        {relations.length > 0 && <dt>Relations</dt>}
        {relations.map((relation) => (
          <dd>
            <code>{relation.name}</code> <span class="quiet">→</span> {relationInWords(relation)}{" "}
            <span class="quiet">{relation.description}</span>
          </dd>
        ))}
        {hidden.length > 0 && (
          <>
            <dt>Hidden</dt>
            <dd>
              <code>{hidden.join(", ")}</code> <span class="quiet">(this agent is never told)</span>
            </dd>
          </>
        )}
        {risks
          .filter(({ subject }) => subjects.has(subject))
          .map(({ code, subject, message, place }) => (
            <>
              <dt class="text-warning">Warning</dt>
              <dd title={place}>
                <span class="badge warning">{code}</span> <code>{subject}</code> {message}
              </dd>
            </>
          ))}
      </dl>
      {columns.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Column</th>
              <th>Type</th>
              <th>Allows</th>
            </tr>
          </thead>
          <tbody>
            {columns.map((column) => (
              <tr>
                <td>
                  <code>{column.name}</code>
                  <div class="quiet">{column.description}</div>
                </td>
                <td>
                  {column.type} <span class="unit">{column.unit || column.labels.join(" ")}</span>
                </td>
                <td class="badges">
                  {column.grants.map((grant) => (
                    <span class="badge">{grant}</span>
                  ))}
                  {boundsInWords(column).map((bound) => (
                    <span class="badge good">{bound}</span>
                  ))}
                  {column.grants.length === 0 && <span class="quiet">nothing</span>}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {resource.root && <Dictionary caller={caller} resource={name} />}
    </Card>
  );
}
