// Bundles src/ into page_files.cpp and licenses.txt. cmake/console.cmake runs it on a copy in the build folder.
import { Buffer } from "node:buffer";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { build } from "esbuild";

/**
 * The licence of each library that has code in the bundle.
 * @param {string[]} inputs
 */
function notices(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const texts = [...folders].sort().map((folder) => {
    const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
    if (files.length === 0) throw new Error(`${folder} has no licence file, so it cannot be bundled.`);
    const text = files.map((name) => readFileSync(join(folder, name), "utf8").trim()).join("\n\n");
    return `${folder.replace(/.*node_modules\//, "")}\n\n${text}\n`;
  });
  return ["querygate's console includes these libraries.\n", ...texts].join(`\n${"-".repeat(80)}\n\n`);
}

/**
 * A string literal, which compiles many times faster than a list of numbers.
 * @param {Uint8Array} bytes
 */
function literal(bytes) {
  const escaped = Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `{"${escaped}", ${bytes.length}}`;
}

const { outputFiles, metafile } = await build({
  entryPoints: {
    page: "src/main.tsx",
    look: "src/styles/page.css",
    view: "src/view/main.tsx",
    viewLook: "src/styles/view.css",
  },
  outdir: "page",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  metafile: true,
  write: false,
});
const bundled = Object.values(metafile.outputs).flatMap((output) =>
  Object.entries(output.inputs).flatMap(([path, input]) => (input.bytesInOutput > 0 ? [path] : [])),
);
const licenses = notices(bundled);

/** @param {string} name */
const built = (name) => outputFiles.find(({ path }) => basename(path) === name)?.text ?? "";
// A host takes a view as one text. esbuild has escaped whatever would end an element early.
const view = readFileSync("src/view/index.html", "utf8")
  .replace("<style></style>", () => `<style>${built("viewLook.css")}</style>`)
  .replace("<script></script>", () => `<script type="module">${built("view.js")}</script>`);

const files = [
  { path: "result.html", type: "text/html", bytes: Buffer.from(view) },
  { path: "/", type: "text/html", bytes: readFileSync("src/index.html") },
  { path: "/icon.svg", type: "image/svg+xml", bytes: readFileSync("src/icon.svg") },
  { path: "/licenses.txt", type: "text/plain", bytes: Buffer.from(licenses) },
  ...outputFiles
    .filter(({ path }) => !basename(path).startsWith("view"))
    .map(({ path, contents }) => ({
      path: `/${basename(path)}`,
      type: path.endsWith(".css") ? "text/css" : "text/javascript",
      bytes: contents,
    })),
];

writeFileSync("licenses.txt", licenses);
writeFileSync(
  "page_files.cpp",
  `#include "console/page.hpp"

std::span<const querygate::console::PageFile> querygate::console::page_files() {
  static constexpr PageFile files[] = {
${files.map(({ path, type, bytes }) => `      {"${path}", "${type}; charset=utf-8", ${literal(bytes)}},`).join("\n")}
  };
  return files;
}
`,
);
