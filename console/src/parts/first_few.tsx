import { useState } from "preact/hooks";

/** Keeps a long list from swamping the page: its start, and a button for more where there is more. */
export function useFirstFew<T>(list: T[], step: number) {
  const [count, setCount] = useState(step);
  const left = list.length - count;
  const more = left > 0 && (
    <button class="more" onClick={() => setCount(count + step)}>
      Show {Math.min(step, left)} more of {left.toLocaleString("en")}
    </button>
  );
  return [list.slice(0, count), more] as const;
}
