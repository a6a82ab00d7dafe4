// An agent that takes its tools from `querygate mcp`. Usage: node mcp_agent.ts POLICY MODEL QUESTION
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import OpenAI from "openai";

const [policy, model, question] = process.argv.slice(2);
if (!policy || !model || !question) throw new Error("Usage: node mcp_agent.ts POLICY MODEL QUESTION");
// In an application this comes from the session, and never from the model.
const caller = { id: "u7", tenant_id: 1 };

async function answer(gate: Client, model: string, question: string): Promise<string> {
  const openai = new OpenAI();
  const tools = (await gate.listTools()).tools.map(({ name, description, inputSchema }) => ({
    type: "function" as const,
    function: { name, description, parameters: inputSchema },
  }));
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: question }];
  for (let step = 0; step < 10; step++) {
    const message = (await openai.chat.completions.create({ model, messages, tools })).choices[0]?.message;
    if (!message?.tool_calls?.length) return message?.content ?? "";
    messages.push(message);
    for (const call of message.tool_calls.filter((call) => call.type === "function")) {
      const { content } = await gate.callTool({
        name: call.function.name,
        arguments: JSON.parse(call.function.arguments) as Record<string, unknown>,
        _meta: { "querygate/prompt": question },
      });
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
      messages.push({ role: "tool", tool_call_id: call.id, content: text });
    }
  }
  throw new Error("The model gave no answer in ten steps.");
}

const gate = new Client({ name: "example-agent", version: "1" });
const args = ["mcp", "-p", policy, "--caller", JSON.stringify(caller)];
await gate.connect(new StdioClientTransport({ command: "querygate", args }));
try {
  console.log(await answer(gate, model, question));
} finally {
  await gate.close();
}
