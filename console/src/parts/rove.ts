/** A key handler for a set of choices that is one stop for Tab: arrows, Home and End move to a choice and pick it. */
export function roveFocus(selector: string, back: "Left" | "Up", forth: "Right" | "Down") {
  return (event: KeyboardEvent) => {
    const choices = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
    const at = choices.indexOf(event.target as HTMLElement);
    const moves = { [`Arrow${back}`]: at - 1, [`Arrow${forth}`]: at + 1, Home: 0, End: choices.length - 1 };
    const next = choices[(moves as Record<string, number>)[event.key] ?? -1];
    if (at < 0 || !next || event.altKey) return;
    event.preventDefault();
    next.focus();
    next.click();
  };
}
