// The npm package's client, for tests/serving/test_serve_parent.py. Usage: node package_client.js POLICY
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import process from "node:process";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { connect, QuerygateError, start } from "querygate";

const logged = [];
const gate = await start(pathToFileURL(process.argv[2]), { log: (line) => logged.push(JSON.parse(line)) });
const [north, south] = [1, 2].map((tenant) => ({ id: "zoë", tenant_id: tenant }));
const ids = { resource: "invoices", select: ["id"], sort: ["id"] };
const idsIn = (answer) => answer.rows.map((row) => row.id);

async function until(event) {
  while (!logged.some((line) => line.event === event)) await setTimeout(10);
  return logged.find((line) => line.event === event);
}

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
assert.match((await until("query_failed")).cause, /tenant_id/);
await assert.rejects(gate.run(ids, { tenant_id: 2 ** 53 }), /may have been rounded/);
await assert.rejects(gate.run({ ...ids, filters: ["id", "=", 2 ** 60] }, north), /may have been rounded/);
await assert.rejects(gate.run(ids), /needs its caller/);
assert.deepEqual(idsIn(await gate.run({ ...ids, filters: ["id", "<", 2n ** 62n] }, { tenant_id: 2n })), whole[1]);
assert(!(await gate.tools(north)).some(({ name }) => name === "export_data"));
await assert.rejects(text(await gate.export({ resource: "many", select: ["id"] }, north)), {
  code: "export_incomplete",
  message: /The export broke off/,
});

// A terminal's Ctrl-C goes to the whole group of this process, which the test made a leader.
process.on("SIGINT", () => undefined);
process.kill(-process.pid, "SIGINT");
await setTimeout(200);
assert(!logged.some((line) => line.event === "draining"));
process.kill(Number(readFileSync(`/proc/self/task/${process.pid}/children`, "utf8")), "SIGKILL");
assert.match((await until("crashed")).cause, /SIGKILL/);
assert.deepEqual(idsIn(await gate.run(ids, south)), whole[1]);

const signal = globalThis.AbortSignal.timeout(300);
await assert.rejects(gate.run({ resource: "slow", select: ["id"] }, north, { signal }), { name: "TimeoutError" });
await assert.rejects(start("absent.yaml"), /absent\.yaml/);
await assert.rejects(start("absent.yaml", { program: "false" }), /ended with the status 1/);
await assert.rejects(start("absent.yaml", { program: "/absent" }), /cannot be started/);

await gate.close();
await assert.rejects(gate.run(ids, north), { code: "unavailable", message: /closed/ });
const { url } = logged.findLast((line) => line.event === "listening");
await assert.rejects(connect(url).run(ids, "token"), { code: "unavailable", status: null });
process.stdout.write(JSON.stringify(whole));
