// The part of the MCP Apps protocol that a view which only shows a result needs. The official library is larger than
// all the rest of the page.

export interface HostContext {
  theme?: "light" | "dark";
  locale?: string;
}

export interface ToolResult {
  content?: { text?: string }[];
  isError?: boolean;
  _meta?: Record<string, unknown>;
}

interface Message {
  id?: string | number;
  method?: string;
  params?: unknown;
  result?: { hostContext?: HostContext };
}

export interface Listener {
  context: (changes: HostContext) => void;
  result: (result: ToolResult) => void;
  cancelled: () => void;
}

const send = (message: object) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

function reportSize(): void {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}

export function connect(listener: Listener): void {
  addEventListener("message", ({ source, data }: MessageEvent<Message | null>) => {
    if (source !== parent || !data) return;
    const { id, method, params, result } = data;
    if (method === "ui/notifications/tool-result") listener.result(params as ToolResult);
    else if (method === "ui/notifications/host-context-changed") listener.context(params as HostContext);
    else if (method === "ui/notifications/tool-cancelled") listener.cancelled();
    else if (method === "ping" || method === "ui/resource-teardown") send({ id, result: {} });
    else if (method && id !== undefined) send({ id, error: { code: -32601, message: "Method not found" } });
    else if (!method && id === "initialize") {
      listener.context(result?.hostContext ?? {});
      send({ method: "ui/notifications/initialized", params: {} });
      new ResizeObserver(reportSize).observe(document.body);
    }
  });
  const params = { appInfo: { name: "querygate", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" };
  send({ id: "initialize", method: "ui/initialize", params });
}
