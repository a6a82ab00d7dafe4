// A dashboard's tile. An agent wrote its plan once, and each refresh posts that plan again with the viewer's own token:
// no model is asked, and each viewer gets their own rows. Usage: QUERYGATE_TOKEN=… node dashboard.ts URL PLAN_FILE
import { readFile } from "node:fs/promises";

interface Result {
  // A number that a double cannot hold arrives as a string.
  rows: Record<string, unknown>[];
  truncated: boolean;
}

interface Refusal {
  errors: { path: string; message: string }[];
}

async function refresh(url: string, plan: string, token: string): Promise<Result> {
  const { resource } = JSON.parse(plan) as { resource: string };
  const response = await fetch(`${url}/ai-query/${encodeURIComponent(resource)}/query`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: plan,
  });
  if (response.ok) return (await response.json()) as Result;
  // The policy may have changed since the plan was saved.
  const { errors } = (await response.json()) as Refusal;
  throw new Error(errors.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("\n"));
}

const [url, planFile] = process.argv.slice(2);
const token = process.env.QUERYGATE_TOKEN;
if (!url || !planFile || !token) throw new Error("Usage: QUERYGATE_TOKEN=… node dashboard.ts URL PLAN_FILE");

const { rows, truncated } = await refresh(url, await readFile(planFile, "utf8"), token);
console.table(rows);
if (truncated) console.log("There are more rows than these.");
