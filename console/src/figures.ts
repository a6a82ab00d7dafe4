// Counts, sizes and labels in few words.
import type { Access } from "./api";

/** Near what `bench/tokens.py` measures for tool lists. Only the bytes are exact. */
const BYTES_PER_TOKEN = 4;

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const tokens = (bytes: number) => `≈ ${counted(Math.ceil(bytes / BYTES_PER_TOKEN), "token")}`;

export const toolBytes = (access: Access) => access.tools.reduce((sum, tool) => sum + tool.bytes, 0);

export const duration = (ms: number) =>
  ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;

export const shortened = (text: string, letters: number) =>
  text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
