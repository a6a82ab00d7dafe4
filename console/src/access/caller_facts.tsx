// What a caller has beside resources and tools.
import type { Access, Knowledge } from "../api";
import { layOut } from "../json_text";
import { Card } from "../parts/card";
import { useFirstFew } from "../parts/first_few";

export function Session({ session }: { session: Access["session"] }) {
  return (
    <Card title="Time zone and connection">
      <dl class="facts">
        {session.map(({ name, text }) => (
          <>
            <dt>{name}</dt>
            <dd>
              <code>{text}</code>
            </dd>
          </>
        ))}
      </dl>
    </Card>
  );
}

export function KnowledgeList({ knowledge, tryPlan }: { knowledge: Knowledge[]; tryPlan: (plan: string) => void }) {
  const [shown, more] = useFirstFew(knowledge, 30);
  if (knowledge.length === 0) return null;
  return (
    <Card title="Knowledge" note="What this caller's agent is told of the business">
      <ul class="issues">
        {shown.map(({ kind, title, text, resource, written }) => (
          <li>
            <span class="badge">{kind}</span> <strong>{title}</strong> <code class="quiet">{resource}</code>
            {kind === "example" && <button onClick={() => tryPlan(written)}>Open in the editor</button>}
            {text && <p>{text}</p>}
            {kind === "term" && written && <pre>{layOut(written)}</pre>}
          </li>
        ))}
      </ul>
      {more}
    </Card>
  );
}
