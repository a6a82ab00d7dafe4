// The npm package's client, for tests/serving/test_serve_parent.py. Usage: node package_client.js POLICY
import assert from "node:assert/strict";
import process from "node:process";
import { text } from "node:stream/consumers";

import { QuerygateError, start } from "querygate";

const gate = await start(process.argv[2]);
const [north, south] = [1, 2].map((tenant) => ({ id: "zoë", tenant_id: tenant }));
const ids = { resource: "invoices", select: ["id"], sort: ["id"] };
const idsIn = (answer) => answer.rows.map((row) => row.id);

const whole = await Promise.all([north, south].map(async (caller) => idsIn(await gate.run(ids, caller))));
const paged = [];
for await (const page of gate.pages({ ...ids, limit: 1 }, north, { prompt: "Wer? \ud800" })) paged.push(idsIn(page));
assert.deepEqual(paged.flat(), whole[0]);
assert.equal(paged.length, whole[0].length);
await assert.rejects(gate.pages(JSON.stringify(ids), north).next(), /as an object/);

const stepped = { with: [{ as: "mine", plan: ids }], resource: "mine", select: ["id"], sort: ["id"] };
assert.deepEqual(idsIn(await gate.run(stepped, south)), whole[1]);
const lines = await text(await gate.export(ids, south, { format: "jsonl" }));
assert.equal(lines, whole[1].map((id) => `{"id":${id}}\n`).join(""));

await assert.rejects(gate.run({ ...ids, select: ["idd"] }, north), (error) => {
  assert(error instanceof QuerygateError && error.requestId);
  assert.deepEqual([error.code, error.status, error.issues[0].code], ["invalid_query_plan", 422, "unknown_column"]);
  return true;
});
await assert.rejects(gate.run(ids, {}), { code: "caller_incomplete" });
const signal = globalThis.AbortSignal.timeout(300);
await assert.rejects(gate.run({ resource: "slow", select: ["id"] }, north, { signal }), { name: "TimeoutError" });
await assert.rejects(start("absent.yaml"), /absent\.yaml/);

await gate.close();
process.stdout.write(JSON.stringify(whole));
