import type { Clause } from "../api";

export function PlanWords({ words }: { words: Clause[] }) {
  return (
    <dl class="facts words">
      {words.map(({ label, text }) => (
        <>
          <dt data-scope={label === "Scope"}>{label}</dt>
          <dd>{text}</dd>
        </>
      ))}
    </dl>
  );
}
