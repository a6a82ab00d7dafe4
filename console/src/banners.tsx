// What is wrong with the policy. These stand above every tab.
import type { Issue, Refusal, Risk } from "./api";
import { counted } from "./figures";
import { useFirstFew } from "./parts/first_few";

function IssueLine({ issue, file, detail }: { issue: Issue; file: string; detail?: string }) {
  return (
    <li>
      <code>{[issue.file ?? file, issue.line, issue.column].filter(Boolean).join(":")}</code>{" "}
      {issue.path && <code>{issue.path}</code>} {issue.message}
      {issue.did_you_mean && ` Did you mean "${issue.did_you_mean}"?`} {detail}
    </li>
  );
}

export function PolicyProblem({ problem, file }: { problem: Refusal; file: string }) {
  return (
    <section class="banner" role="alert" tabIndex={0}>
      <strong>The edited policy does not load.</strong> The last one that did is still in force.
      <ul>
        {problem.errors.map((issue) => (
          <IssueLine issue={issue} file={file} detail={problem.detail} />
        ))}
      </ul>
    </section>
  );
}

export function Degraded({ parts, file }: { parts: Issue[]; file: string }) {
  const [shown, more] = useFirstFew(parts, 50);
  if (parts.length === 0) return null;
  return (
    <details class="banner bad" aria-label="Closed parts" open>
      <summary>
        <span>
          <strong>Closed: {counted(parts.length, "part")} of the policy.</strong> What does not fit the database is
          offered to no agent.
        </span>
      </summary>
      <ul>
        {shown.map((issue) => (
          <IssueLine issue={issue} file={file} />
        ))}
      </ul>
      {more}
    </details>
  );
}

export function Warnings({ risks }: { risks: Risk[] }) {
  const [shown, more] = useFirstFew(risks, 50);
  if (risks.length === 0) return null;
  return (
    <details class="banner warning" aria-label="Warnings">
      <summary>
        <span>
          <strong>{counted(risks.length, "warning")}:</strong> {[...new Set(risks.map(({ code }) => code))].join(", ")}
        </span>
      </summary>
      <ul>
        {shown.map(({ code, subject, message, place }) => (
          <li title={place}>
            <code>{code}</code> <code>{subject}</code> {message}
          </li>
        ))}
      </ul>
      {more}
    </details>
  );
}
