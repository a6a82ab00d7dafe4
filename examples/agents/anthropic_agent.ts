// An agent on Anthropic's SDK. Usage: node anthropic_agent.ts POLICY MODEL QUESTION
import Anthropic from "@anthropic-ai/sdk";
import { start } from "querygate";

const [policy, model, question] = process.argv.slice(2);
if (!policy || !model || !question) throw new Error("Usage: node anthropic_agent.ts POLICY MODEL QUESTION");
// In an application this comes from the session, and never from the model.
const caller = { id: "u7", tenant_id: 1 };

const gate = await start(policy);
const message = await new Anthropic().beta.messages.toolRunner({
  model,
  max_tokens: 4096,
  max_iterations: 10,
  messages: [{ role: "user", content: question }],
  tools: await gate.anthropicTools(caller, { prompt: question }),
});
console.log(message.content.map((block) => (block.type === "text" ? block.text : "")).join(""));
await gate.close();
