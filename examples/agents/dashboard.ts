// A dashboard's tile. An agent wrote its plan once, and each refresh posts that plan again with the viewer's own token:
// no model is asked, and each viewer gets their own rows. Usage: QUERYGATE_TOKEN=… node dashboard.ts URL PLAN_FILE
import { readFile } from "node:fs/promises";
import { connect } from "querygate";

const [url, planFile] = process.argv.slice(2);
const token = process.env.QUERYGATE_TOKEN;
if (!url || !planFile || !token) throw new Error("Usage: QUERYGATE_TOKEN=… node dashboard.ts URL PLAN_FILE");

// This throws a QuerygateError if the policy has changed since the plan was saved, and no longer allows it.
const { rows, truncated } = await connect(url).run(await readFile(planFile, "utf8"), token);
console.table(rows);
if (truncated) console.log("There are more rows than these.");
