// The audit file, newest first. The page holds one page of it, whatever its size.
import { json } from "@codemirror/lang-json";
import { useState } from "preact/hooks";

import { useAnswer, useLoaded } from "../answers";
import { ask, type AuditPage, type AuditSearch, type Summary, type Trial } from "../api";
import { counted } from "../figures";
import { layOut } from "../json_text";
import { Card, Empty } from "../parts/card";
import { Code } from "../parts/code";
import { CopyButton } from "../parts/copy_button";
import { roveFocus } from "../parts/rove";
import { ToolButton } from "../plan/tool_dialog";

const TONES = new Map([
  ["executed", "good"],
  ["rejected", "warning"],
  ["failed", "bad"],
  ["validated", ""],
  ["described", ""],
  ["started", ""],
]);
/** Each request reads a bounded part of the file. A search makes this many before it asks whether to go on. */
const MOST_REQUESTS = 16;
const ENOUGH_RECORDS = 50;

async function search(question: AuditSearch, signal: AbortSignal): Promise<AuditPage> {
  const page = await ask("audit", question, signal);
  for (let made = 1; made < MOST_REQUESTS && page.older > 0 && page.records.length < ENOUGH_RECORDS; made++) {
    const next = await ask("audit", { ...question, before: page.older }, signal);
    page.records.push(...next.records);
    page.older = next.older;
    page.unreadable += next.unreadable;
  }
  return page;
}

const isSame = (one: Summary, other?: Summary) => one.offset === other?.offset && one.id === other.id;

function Records({ records, chosen, choose }: { records: Summary[]; chosen?: Summary; choose: (it: Summary) => void }) {
  const stop = records.find((record) => isSame(record, chosen)) ?? records[0];
  return (
    <table class="records" onKeyDown={roveFocus("button", "Up", "Down")}>
      <thead>
        <tr>
          <th>Time (UTC)</th>
          <th>Outcome</th>
          <th>Caller</th>
          <th>Request</th>
          <th class="number">Rows</th>
          <th class="number">Took</th>
        </tr>
      </thead>
      <tbody>
        {records.map((record) => (
          <tr key={record.offset} data-chosen={isSame(record, chosen)} onClick={() => choose(record)}>
            <td>
              <button aria-current={isSame(record, chosen)} tabIndex={record === stop ? 0 : -1}>
                {record.time || "no time"}
              </button>
            </td>
            <td>
              <span class={`badge ${TONES.get(record.stage) ?? ""}`}>{record.code || record.stage}</span>
            </td>
            <td title={record.caller}>{record.caller}</td>
            <td title={record.prompt}>
              <code>{record.resource}</code> <bdi class="quiet">{record.prompt || record.tool}</bdi>
            </td>
            <td class="number">{record.rows}</td>
            <td class="number">{record.took}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function RecordDetail({ summary, openInEditor }: { summary?: Summary; openInEditor: (trial: Trial) => void }) {
  const { value: record, error, fresh } = useAnswer("record", summary ?? null);
  const trial = record && { caller: record.caller, plan: record.plan };
  const actions = summary && trial && (
    <>
      <CopyButton text={record.json} label="Copy" />
      <ToolButton trial={trial} disabled={!fresh || !trial.plan.startsWith("{")} />
      <button class="primary" disabled={!fresh} onClick={() => openInEditor(trial)}>
        Open in the editor
      </button>
    </>
  );
  return (
    <Card title="Record" actions={actions} class="fills" stale={Boolean(summary) && !fresh}>
      {!summary && <Empty>Choose a record to see all of it.</Empty>}
      {summary && error && <Empty bad>{error}</Empty>}
      {summary && record && (
        <>
          {record.plan === "" && <p class="aside">This request had no plan. Opening it takes its caller alone.</p>}
          {record.prompt && <blockquote>{record.prompt}</blockquote>}
          <Code text={layOut(record.json, 64)} label="The record" language={json()} />
        </>
      )}
    </Card>
  );
}

interface Props {
  active: boolean;
  auditBytes: number;
  openInEditor: (trial: Trial) => void;
}

export function AuditTab({ active, auditBytes, openInEditor }: Props) {
  const [filter, setFilter] = useState({ stage: "", text: "" });
  /** Where each page before this one ended. Empty on the newest. */
  const [trail, setTrail] = useState<number[]>([]);
  const [picked, pick] = useState<Summary>();
  const question = { ...filter, before: trail.at(-1) ?? null };
  const key = JSON.stringify(question);
  // The newest page follows the file. A growth waits for the last load, so that a busy file cannot starve the page.
  const [followed, follow] = useState(auditBytes);
  const {
    value: page,
    error,
    fresh,
  } = useLoaded(active ? `${key} ${followed}` : null, (signal) => search(question, signal), true);
  if (fresh && trail.length === 0 && followed !== auditBytes) follow(auditBytes);

  const narrow = (change: Partial<typeof filter>) => {
    setFilter({ ...filter, ...change });
    setTrail([]);
  };
  const records = page?.records ?? [];
  const actions = (
    <>
      <input
        type="search"
        aria-label="Search the records"
        placeholder="Search"
        onInput={(event) => narrow({ text: event.currentTarget.value })}
      />
      <select aria-label="Outcome" onChange={(event) => narrow({ stage: event.currentTarget.value })}>
        <option value="">every outcome</option>
        {[...TONES.keys()].map((stage) => (
          <option value={stage}>{stage}</option>
        ))}
      </select>
      <button disabled={trail.length === 0} onClick={() => setTrail(trail.slice(0, -1))}>
        Newer
      </button>
      <button
        disabled={!page?.older}
        onClick={() => page && page.older !== trail.at(-1) && setTrail([...trail, page.older])}
      >
        Older
      </button>
    </>
  );
  const note = page && (
    <span role="status">
      {counted(records.length, "record")}
      {page.unreadable > 0 && `, and ${counted(page.unreadable, "unreadable line")}`}
    </span>
  );
  return (
    <div class="audit" aria-busy={!fresh}>
      <Card title="Requests" note={note} actions={actions} class="fills">
        {error && <Empty bad>{error}</Empty>}
        {records.length > 0 && <Records records={records} chosen={picked} choose={pick} />}
        {page && records.length === 0 && (
          <Empty>
            {page.older > 0 && "Nothing matches in this part of the file. Older searches further back."}
            {page.older === 0 && (auditBytes === 0 ? "No request has been audited yet." : "No record matches.")}
          </Empty>
        )}
      </Card>
      <RecordDetail summary={picked} openInEditor={openInEditor} />
    </div>
  );
}
