// Keeps a component's answers in step with its questions and with the policy.
import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";

import { ask, type Outcome, type Result, type Topics, type Trial } from "./api";

/** The number of the policy in force. Every answer is asked for again when it changes. */
export const Edition = createContext(0);

export interface Answer<T> {
  value?: T;
  error?: string;
  /** False while this still answers an earlier question. */
  fresh: boolean;
}

const PAUSE_IN_TYPING_MS = 120;

/** Loads again whenever `key` changes. A null key keeps the last answer. */
export function useLoaded<T>(key: string | null, load: (signal: AbortSignal) => Promise<T>, typed = false): Answer<T> {
  const whole = `${useContext(Edition)} ${key ?? ""}`;
  const [settled, settle] = useState<{ key?: string; value?: T; error?: string }>({});
  useEffect(() => {
    if (key === null) return;
    const leave = new AbortController();
    const start = async () => {
      const outcome = await load(leave.signal).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: (error as Error).message }),
      );
      if (!leave.signal.aborted) settle({ key: whole, ...outcome });
    };
    const timer = setTimeout(() => void start(), typed && settled.key ? PAUSE_IN_TYPING_MS : 0);
    return () => {
      clearTimeout(timer);
      leave.abort();
    };
  }, [whole]);
  return { value: settled.value, error: settled.error, fresh: settled.key === whole };
}

export function useAnswer<T extends keyof Topics>(topic: T, question: Topics[T][0] | null, typed = false) {
  return useLoaded(question && JSON.stringify(question), (signal) => ask(topic, question ?? {}, signal), typed);
}

export interface Run extends Answer<Outcome<Result>> {
  running: boolean;
  start: () => void;
  /** Adds the next page to the rows. */
  readOn: () => void;
  stop: () => void;
}

/** A refusal of a later page takes the place of the rows, as it would for an agent. */
function joined(earlier: Result | undefined, next: Outcome<Result>): Outcome<Result> {
  if (!earlier || "refusal" in next) return next;
  return {
    ...next,
    rows: [...earlier.rows, ...next.rows],
    csv: earlier.csv + next.csv,
    bytes: earlier.bytes + next.bytes,
    milliseconds: earlier.milliseconds + next.milliseconds,
  };
}

/** A run is audited and may be costly, so only the operator starts one. Leaving it ends the statement. */
export function useRun(trial: Trial): Run {
  const key = JSON.stringify([useContext(Edition), trial]);
  const [settled, settle] = useState<{ key?: string; value?: Outcome<Result>; error?: string }>({});
  const [running, setRunning] = useState(false);
  const latest = useRef<AbortController | null>(null);
  const run = async (earlier?: Result) => {
    latest.current?.abort();
    const own = (latest.current = new AbortController());
    setRunning(true);
    settle((last) => (last.value && "rows" in last.value ? last : {}));
    const outcome = await ask("run", { ...trial, cursor: earlier?.cursor }, own.signal).then(
      (value) => ({ value: joined(earlier, value) }),
      (error: unknown) => ({ error: own.signal.aborted ? "The run was stopped." : (error as Error).message }),
    );
    if (latest.current !== own) return;
    settle({ key, ...outcome });
    setRunning(false);
  };
  const { value, error } = settled;
  return {
    value,
    error,
    fresh: settled.key === key,
    running,
    start: () => void run(),
    readOn: () => void run(value && "rows" in value ? value : undefined),
    stop: () => latest.current?.abort(),
  };
}
