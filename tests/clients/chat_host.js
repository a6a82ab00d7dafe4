// A chat's page, as far as MCP Apps need one: the official bridge around a sandboxed frame. tests/console bundles it.
/// <reference lib="dom" />
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

/**
 * @param {string} html
 * @param {Parameters<AppBridge["sendToolResult"]>[0]} result
 * @param {Parameters<AppBridge["setHostContext"]>[0]} hostContext
 */
async function showView(html, result, hostContext) {
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "width: 100%; border: 0";
  document.body.replaceChildren(frame);
  const view = /** @type {Window} */ (frame.contentWindow);
  const bridge = new AppBridge(null, { name: "chat", version: "1" }, {}, { hostContext });
  bridge.addEventListener("sizechange", ({ height }) => (frame.style.height = `${String(height)}px`));
  const ready = new Promise((resolve) => {
    bridge.addEventListener("initialized", resolve);
  });
  await bridge.connect(new PostMessageTransport(view, view));
  frame.srcdoc = html;
  await ready;
  await bridge.sendToolInput({ arguments: {} });
  await bridge.sendToolResult(result);
  Object.assign(window, { bridge });
}

Object.assign(window, { showView });
