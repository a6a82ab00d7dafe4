// Drives one of the official TypeScript clients. The argument says which and where to; after that, each line of
// standard input is a step, and each line of standard output its result.
import process from "node:process";
import { createInterface } from "node:readline";

const { library, negotiation, command, url, token } = JSON.parse(process.argv[2]);

const modules = {
  client: ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"],
  sdk: ["index", "stdio", "streamableHttp"].map((name) => `@modelcontextprotocol/sdk/client/${name}.js`),
};
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = Object.assign(
  {},
  ...(await Promise.all(modules[library].map((name) => import(name)))),
);

const transport = url
  ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
  : new StdioClientTransport({ command: command[0], args: command.slice(1) });
const client = new Client(
  { name: "querygate-tests", version: "1" },
  negotiation ? { versionNegotiation: { mode: negotiation } } : {},
);
const callTool = (call, options) =>
  library === "sdk" ? client.callTool(call, undefined, options) : client.callTool(call, options);

let started;
const steps = {
  async connect() {
    await client.connect(transport);
    return { server: client.getServerVersion(), revision: client.getNegotiatedProtocolVersion?.() };
  },
  list: () => client.listTools(),
  call: (call) => callTool(call),
  start(call) {
    const controller = new AbortController();
    const outcome = callTool(call, { signal: controller.signal }).then(
      () => "answered",
      () => "abandoned",
    );
    started = { controller, outcome };
    return {};
  },
  async cancel() {
    started.controller.abort();
    return { outcome: await started.outcome };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { step, ...argument } = JSON.parse(line);
  let result;
  try {
    result = await steps[step](argument);
  } catch (error) {
    result = { thrown: String(error), code: error.code };
  }
  process.stdout.write(`${JSON.stringify(result)}\n`);
}
await client.close();
