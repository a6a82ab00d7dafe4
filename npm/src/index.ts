export { type Child, start, type StartOptions } from "./child.js";
export { type Client, connect, type ExportFormat } from "./client.js";
export * from "./types.js";
