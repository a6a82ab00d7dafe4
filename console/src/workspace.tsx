// The page's frame, and what its tabs share: the caller and the plan.
import { useEffect, useState } from "preact/hooks";

import { AccessTab } from "./access/access_tab";
import { useAnswer } from "./answers";
import type { Overview, Status, Trial } from "./api";
import { AuditTab } from "./audit/audit_tab";
import { Degraded, PolicyProblem, Warnings } from "./banners";
import { CallerBar } from "./caller_bar";
import { CompareTab } from "./compare/compare_tab";
import { useDrafts } from "./drafts";
import { counted } from "./figures";
import { layOut } from "./json_text";
import { useKept } from "./kept";
import { roveFocus } from "./parts/rove";
import { PlanTab } from "./plan/plan_tab";
import { starterPlan } from "./plan/starter";

const TABS = ["Access", "Compare", "Plan", "Audit"];

interface Props {
  overview: Overview;
  status: Status;
  connected: boolean;
  switchTheme: () => void;
}

export function Workspace({ overview, status, connected, switchTheme }: Props) {
  const [tab, setTab] = useKept("tab", "Access");
  const [caller, setCaller] = useKept("caller", overview.caller);
  const [other, setOther] = useKept("other", overview.keyHolders.find((each) => each !== caller) ?? "{}");
  const { plan, setPlan, earlier, replacePlan, callers, remember, problem } = useDrafts(overview.drafts, [
    caller,
    other,
  ]);
  /** Counts the requests to put the cursor in the editor. */
  const [summons, setSummons] = useState(0);
  const access = useAnswer("access", { caller }, true);

  const known = [...new Set([overview.caller, ...callers, ...overview.keyHolders])];
  const openInEditor = (trial: Trial) => {
    remember(trial.caller, caller);
    setCaller(trial.caller);
    if (trial.plan !== "") replacePlan(layOut(trial.plan));
    setTab("Plan");
    setSummons(summons + 1);
  };

  const firstRoot = access.value?.resources.find((resource) => resource.root);
  useEffect(() => {
    if (plan === "" && firstRoot) setPlan(layOut(starterPlan(firstRoot)));
  }, [firstRoot?.name]);

  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const wanted = TABS[Number(event.code.replace("Digit", "")) - 1];
      // Where Alt and a digit type a character such as `#`, they must go on doing so.
      if (!event.altKey || event.ctrlKey || event.metaKey || !wanted || !/^\d$/.test(event.key)) return;
      event.preventDefault();
      document.getElementById(`tab-${wanted}`)?.focus();
      setTab(wanted);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  const bar = { attributes: overview.attributes, known };
  const panels = [
    <AccessTab access={access} caller={caller} risks={overview.risks} openInEditor={openInEditor} />,
    <CompareTab {...bar} active={tab === "Compare"} {...{ access, caller, other, setOther, plan }} />,
    <PlanTab
      active={tab === "Plan"}
      access={access.value}
      audited={overview.audited}
      onRun={() => remember(caller)}
      restore={replacePlan}
      {...{ caller, plan, setPlan, earlier, summons }}
    />,
    <AuditTab active={tab === "Audit"} auditBytes={status.auditBytes} openInEditor={openInEditor} />,
  ];
  const [tone, state] = !connected
    ? ["bad", "console stopped"]
    : status.problem
      ? ["bad", counted(status.problem.errors.length, "error")]
      : [status.degraded.length > 0 ? "warning" : "good", overview.fingerprint.slice(0, 8)];

  return (
    <>
      <header class="masthead">
        <h1>
          <img src="/icon.svg" alt="" width="22" height="22" />
          querygate
        </h1>
        <div class="tabs" role="tablist" aria-label="Views" onKeyDown={roveFocus("[role=tab]", "Left", "Right")}>
          {TABS.map((name, index) => (
            <button
              role="tab"
              id={`tab-${name}`}
              aria-selected={name === tab}
              aria-controls={`panel-${name}`}
              aria-keyshortcuts={`Alt+${index + 1}`}
              title={`Alt+${index + 1}`}
              tabIndex={name === tab ? 0 : -1}
              onClick={() => setTab(name)}
            >
              {name}
            </button>
          ))}
        </div>
        {overview.clock && <span class="quiet">Clock fixed at {overview.clock}</span>}
        <span class="policy" role="status" title={`${overview.file}\nFingerprint ${overview.fingerprint}`}>
          <span class={`dot ${tone}`} />
          {overview.file.split("/").pop()} <code class="quiet">{state}</code>
        </span>
        <a href="/licenses.txt" target="_blank" rel="noreferrer">
          Licences
        </a>
        <button class="icon" aria-label="Switch between light and dark" title="Light or dark" onClick={switchTheme}>
          <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
            <circle cx="8" cy="8" r="6.25" fill="none" stroke="currentColor" stroke-width="1.5" />
            <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
          </svg>
        </button>
      </header>
      <main>
        {!connected && (
          <p class="banner" role="alert">
            <strong>The console no longer answers.</strong> Start it again, and open its new link.
          </p>
        )}
        {status.problem && <PolicyProblem problem={status.problem} file={overview.file} />}
        <Degraded parts={status.degraded} file={overview.file} />
        <Warnings risks={overview.risks} />
        {problem && <p class="banner">{problem}</p>}
        {tab !== "Audit" && (
          <CallerBar {...bar} label="Caller" caller={caller} onChange={setCaller} mistyped={access.value?.mistyped} />
        )}
        {TABS.map((name, index) => (
          <div role="tabpanel" id={`panel-${name}`} aria-labelledby={`tab-${name}`} hidden={name !== tab}>
            {panels[index]}
          </div>
        ))}
      </main>
    </>
  );
}
