import { useState } from "preact/hooks";

/** Text that survives a reload of this tab. A new console, which has a new key, starts afresh. */
export function useKept(name: string, initial: string): [string, (text: string) => void] {
  const [text, setText] = useState(sessionStorage.getItem(name) ?? initial);
  const keep = (next: string) => {
    setText(next);
    sessionStorage.setItem(name, next);
  };
  return [text, keep];
}
