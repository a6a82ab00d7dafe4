// The plan in the editor, the plans that it replaced and the callers in use. The console keeps them for its next start.
import { useEffect, useState } from "preact/hooks";

import { ask, type Drafts } from "./api";
import { useKept } from "./kept";

const MOST_KEPT = 12;
const PAUSE_BEFORE_KEEPING_MS = 250;

const newest = (texts: string[]) => [...new Set(texts)].filter((text) => text.trim() !== "").slice(0, MOST_KEPT);

/** `current` are the callers in the bars. */
export function useDrafts(kept: Drafts, current: string[]) {
  const [plan, setPlan] = useKept("plan", kept.plans[0] ?? "");
  const [replaced, setReplaced] = useState(kept.plans.slice(1));
  const [callers, setCallers] = useState(kept.callers);
  const [problem, setProblem] = useState("");
  const drafts = { plans: newest([plan, ...replaced]), callers: newest([...current, ...callers]) };
  useEffect(() => {
    const keep = () =>
      ask("keep", drafts).then(
        () => setProblem(""),
        // A console that has stopped is reported elsewhere.
        (error: unknown) => setProblem(error instanceof TypeError ? "" : (error as Error).message),
      );
    const timer = setTimeout(() => void keep(), PAUSE_BEFORE_KEEPING_MS);
    return () => clearTimeout(timer);
  }, [JSON.stringify(drafts)]);
  return {
    plan,
    setPlan,
    earlier: replaced.filter((text) => text !== plan),
    /** Puts another plan in the editor, and keeps the one that was there. */
    replacePlan: (text: string) => {
      setReplaced(newest([plan, ...replaced]));
      setPlan(text);
    },
    callers,
    remember: (...used: string[]) => setCallers(newest([...used, ...callers])),
    problem,
  };
}
