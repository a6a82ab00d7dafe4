import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  /** Beside the title. */
  note?: ComponentChildren;
  /** At the far end of the title's line. */
  actions?: ComponentChildren;
  /** What it shows answers an earlier question. */
  stale?: boolean;
  class?: string;
  children: ComponentChildren;
}

export function Card({ title, note, actions, stale = false, class: kind = "", children }: Props) {
  return (
    <section class={`card ${kind}`} aria-label={title} data-stale={stale}>
      <header>
        <h2>{title}</h2>
        <span class="note">{note}</span>
        {actions}
      </header>
      <div class="card-body">{children}</div>
    </section>
  );
}

/** In place of a card's content. */
export function Empty({ bad = false, children }: { bad?: boolean; children: ComponentChildren }) {
  return (
    <p class={bad ? "empty text-bad" : "empty"} role={bad ? "alert" : undefined}>
      {children}
    </p>
  );
}
