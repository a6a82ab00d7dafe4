// An agent on the Vercel AI SDK. Usage: node vercel_agent.ts POLICY MODEL QUESTION
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs } from "ai";
import { start } from "querygate";
import { vercelTools } from "querygate/vercel";

const [policy, model, question] = process.argv.slice(2);
if (!policy || !model || !question) throw new Error("Usage: node vercel_agent.ts POLICY MODEL QUESTION");
// In an application this comes from the session, and never from the model.
const caller = { id: "u7", tenant_id: 1 };

const gate = await start(policy);
const { text } = await generateText({
  model: openai.chat(model),
  prompt: question,
  tools: await vercelTools(gate, caller, { prompt: question }),
  stopWhen: stepCountIs(10),
});
console.log(text);
await gate.close();
