// An agent on OpenAI's SDK. Usage: node openai_agent.ts POLICY MODEL QUESTION
import OpenAI from "openai";
import { start } from "querygate";

const [policy, model, question] = process.argv.slice(2);
if (!policy || !model || !question) throw new Error("Usage: node openai_agent.ts POLICY MODEL QUESTION");
// In an application this comes from the session, and never from the model.
const caller = { id: "u7", tenant_id: 1 };

const gate = await start(policy);
const runner = new OpenAI().chat.completions.runTools({
  model,
  messages: [{ role: "user", content: question }],
  tools: await gate.openaiTools(caller, { prompt: question }),
});
console.log(await runner.finalContent());
await gate.close();
