import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  { languageOptions: { globals: { AbortController: "readonly", URL: "readonly", URLSearchParams: "readonly", fetch: "readonly" } } },
  { files: ["chat_host.js"], languageOptions: { globals: { document: "readonly", window: "readonly" } } },
  {
    files: ["agents/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  },
);
