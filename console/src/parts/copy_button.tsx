import { useEffect, useState } from "preact/hooks";

export function CopyButton({ text, label, primary = false }: { text?: string; label: string; primary?: boolean }) {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(""), 1500);
    return () => clearTimeout(timer);
  }, [outcome]);
  const copy = () =>
    navigator.clipboard.writeText(text ?? "").then(
      () => setOutcome("Copied"),
      () => setOutcome("The browser refused"),
    );
  return (
    <button class={primary ? "primary" : ""} disabled={!text} aria-live="polite" onClick={() => void copy()}>
      {outcome || label}
    </button>
  );
}
