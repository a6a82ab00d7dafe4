import { dynamicTool, jsonSchema, type ToolSet } from "ai";

import type { Client } from "./client.js";
import type { Options } from "./types.js";

/** This caller's tools, for `generateText` and `streamText` of the Vercel AI SDK. */
export async function vercelTools<Who>(client: Client<Who>, who: Who, options: Options = {}): Promise<ToolSet> {
  const tools = (await client.tools(who, options)).map(({ name, description, inputSchema, call }) => {
    const execute = (input: unknown, { abortSignal }: { abortSignal?: AbortSignal }) => call(input, abortSignal);
    return [name, dynamicTool({ description, inputSchema: jsonSchema(inputSchema), execute })] as const;
  });
  return Object.fromEntries(tools);
}
