// What src/console answers. Callers, plans and values travel as text, since a JavaScript number would lose digits.

export interface Issue {
  path: string;
  code: string;
  message: string;
  did_you_mean?: string;
  file?: string;
  line?: number;
  column?: number;
}

export interface Refusal {
  error: string;
  message: string;
  errors: Issue[];
  detail: string;
}

export interface Status {
  edition: number;
  auditBytes: number;
  problem: Refusal | null;
  /** The parts of the policy that are closed, since they do not fit the database. */
  degraded: Issue[];
}

export interface Attribute {
  name: string;
  type: string;
  list: boolean;
}

export interface Risk {
  code: string;
  subject: string;
  message: string;
  place: string;
}

/** The newest of each is first. Each is JSON. */
export interface Drafts {
  plans: string[];
  callers: string[];
}

export interface Overview {
  file: string;
  fingerprint: string;
  clock: string;
  audited: boolean;
  attributes: Attribute[];
  caller: string;
  keyHolders: string[];
  drafts: Drafts;
  risks: Risk[];
}

export interface Column {
  name: string;
  type: string;
  description: string;
  unit: string;
  /** Each is JSON. */
  labels: string[];
  grants: string[];
  selectable: boolean;
  sortable: boolean;
  groupable: boolean;
  computable: boolean;
  operators: string[];
  aggregates: string[];
  buckets: string[];
  mask?: string;
  /** The only values that a filter may compare it with. Each is JSON. */
  filterValues?: string[];
}

export interface Relation {
  name: string;
  description: string;
  target: string;
  via: string;
  many: boolean;
  terms: string[];
}

export interface Resource {
  name: string;
  description: string;
  root: boolean;
  offered: boolean;
  open: boolean;
  rows: string;
  /** `refused` when it needs an attribute that the caller lacks. */
  scopeKind: "public" | "closed" | "refused" | "scoped";
  synonyms: string[];
  softDelete: boolean;
  columns: Column[];
  relations: Relation[];
  hidden: string[];
}

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  type?: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
}

export interface Knowledge {
  kind: "note" | "term" | "example";
  title: string;
  text: string;
  resource: string;
  /** A term's condition or an example's plan, as JSON. */
  written: string;
}

export interface Access {
  session: { name: string; text: string }[];
  knowledge: Knowledge[];
  resources: Resource[];
  unreached: string[];
  mistyped: string[];
  tools: { name: string; description: string; schema: string; bytes: number }[];
  functions: { name: string; signature: string; description: string }[];
  grammar: Schema;
  relationDepth: number;
}

export interface Clause {
  label: string;
  text: string;
}

export interface Checked {
  words: Clause[];
  sql: string;
  bindings: string[];
  engine: string;
  offered: boolean;
}

export interface ResultColumn {
  name: string;
  type: string;
  unit: string;
  isKey: boolean;
}

export type Row = (string | null)[];

export interface Table {
  columns: ResultColumn[];
  rows: Row[];
}

export interface Result extends Table {
  truncated: boolean;
  /** Empty if there is no next page. */
  cursor: string;
  csv: string;
  zone: string;
  bytes: number;
  milliseconds: number;
}

export type Outcome<T> = T | { refusal: Refusal };

/** A caller and a plan, both as JSON. */
export interface Trial {
  caller: string;
  plan: string;
}

export interface Summary {
  offset: number;
  length: number;
  id: string;
  time: string;
  stage: string;
  caller: string;
  tool: string;
  resource: string;
  prompt: string;
  code: string;
  rows: string;
  took: string;
}

export interface AuditSearch {
  before: number | null;
  stage: string;
  text: string;
}

export interface AuditPage {
  records: Summary[];
  older: number;
  unreadable: number;
}

/** Each topic's question and answer. */
export interface Topics {
  status: [object, Status];
  overview: [object, Overview];
  access: [{ caller: string }, Access];
  dictionary: [{ caller: string; resource: string }, { text: string; bytes: number }];
  check: [Trial, Outcome<Checked>];
  run: [Trial & { cursor?: string }, Outcome<Result>];
  keep: [Drafts, object];
  tool: [{ caller: string; plan: string; name: string; parameters: boolean }, { yaml: string }];
  audit: [AuditSearch, AuditPage];
  record: [Summary, Trial & { json: string; prompt: string }];
}

/** This browser has no key to the console that now answers here. */
export class LockedOut extends Error {}

const KEY = "querygate-key";

/** Trades the link's token for the key. A spent token leaves in place the key that it bought. */
export async function enter(token: string): Promise<void> {
  const response = await fetch("/api/enter", { method: "POST", body: token });
  if (!response.ok) return;
  localStorage.setItem(KEY, ((await response.json()) as { key: string }).key);
  sessionStorage.clear();
}

export async function ask<T extends keyof Topics>(
  topic: T,
  question: Topics[T][0],
  signal?: AbortSignal,
): Promise<Topics[T][1]> {
  const response = await fetch(`/api/${topic}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${localStorage.getItem(KEY) ?? ""}`, "Content-Type": "application/json" },
    body: JSON.stringify(question),
    signal,
  });
  const body: unknown = await response.json();
  if (response.ok) return body as Topics[T][1];
  throw new (response.status === 401 ? LockedOut : Error)((body as Refusal).message);
}
