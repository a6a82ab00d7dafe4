// Signs in to an MCP server with the official client, and prints the result of one call. It plays the user's browser on
// the provider's login and consent pages. The arguments are the server's address, the login and the call.
import process from "node:process";

import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [server, login, call] = process.argv.slice(2);
const redirectUrl = "http://127.0.0.1/callback";

/** Follows redirects and submits forms until the provider sends the browser back, and gives that address's query. */
async function browse(start) {
  const cookies = new Map();
  let [url, body] = [new URL(start), undefined];
  while (!url.href.startsWith(redirectUrl)) {
    const cookie = [...cookies.values()].join("; ");
    const reply = await fetch(url, { method: body ? "POST" : "GET", body, redirect: "manual", headers: { cookie } });
    for (const line of reply.headers.getSetCookie()) cookies.set(line.split("=")[0], line.split(";")[0]);
    const page = await reply.text();
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    if (!prompt && !reply.headers.has("location")) throw new Error(page);
    body = prompt && new URLSearchParams({ prompt, login, password: "any" });
    url = new URL(reply.headers.get("location") ?? url, url);
  }
  return url.searchParams;
}

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], application_type: "native", token_endpoint_auth_method: "none" },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (state) => void (kept.discovery = state),
  redirectToAuthorization: async (url) => void (kept.callback = await browse(url)),
};
const transport = () => new StreamableHTTPClientTransport(new URL(server), { authProvider });
const client = new Client({ name: "querygate-tests", version: "1" });

const first = transport();
const refusal = await client.connect(first).catch((error) => error);
if (!(refusal instanceof UnauthorizedError)) throw new Error("The server asked for no sign-in.", { cause: refusal });
await first.finishAuth(kept.callback);
await client.connect(transport());
process.stdout.write(JSON.stringify(await client.callTool(JSON.parse(call))));
await client.close();
