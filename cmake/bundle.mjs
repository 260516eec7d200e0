// Bundles the scripts of the reports or, given its WebAssembly, builds the playground's one page.
// Usage: node bundle.mjs NODE_MODULES OUTPUT_FOLDER [ENGINE_FOLDER]

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";

const [modules = "", output = "", engine] = argv.slice(2).map((path) => resolve(path));
const root = fileURLToPath(new URL("..", import.meta.url));
/** @type {typeof import("esbuild")} */
const esbuild = createRequire(join(modules, "any.js"))("esbuild");

/**
 * The licences of the packages in a bundle, which ask to travel with their code.
 * @param {string[]} inputs
 * @returns {string}
 */
function notices(inputs) {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  /** @type {Map<string, string[]>} */
  const packagesOf = new Map();
  for (const folder of [...new Set(folders)].map((path) => resolve(root, path)).sort()) {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    const text = file ? readFileSync(join(folder, file), "utf8").trim() : license;
    packagesOf.set(text, [...(packagesOf.get(text) ?? []), name]);
  }
  const all = [...packagesOf].map(([text, names]) => `${names.join(", ")}\n\n${text}`).join("\n\n\n");
  return all && `/*\n${all.replaceAll("*/", "* /").replaceAll("\r", "")}\n*/\n`;
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 * @returns {string}
 */
function bundle(entry, options = {}) {
  const { outputFiles, metafile } = esbuild.buildSync({
    absWorkingDir: root,
    entryPoints: [entry],
    nodePaths: [modules],
    loader: { ".wasm": "base64", ".woff2": "base64" },
    target: "es2022",
    legalComments: "none",
    logLevel: "error",
    ...options,
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  return (outputFiles[0]?.text ?? "") + notices(Object.keys(metafile.inputs));
}

/**
 * Leaves an unchanged file alone, so that nothing is rebuilt for it.
 * @param {string} name
 * @param {string} text
 */
function write(name, text) {
  const path = join(output, name);
  mkdirSync(output, { recursive: true });
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}

if (engine) {
  const alias = { "jvmsim-engine": join(engine, "engine.cjs") };
  /** @type {Record<string, string>} */
  const parts = {
    style: bundle("apps/playground/playground.css"),
    engine: readFileSync(join(engine, "engine.wasm"), "base64"),
    worker: bundle("apps/playground/worker.ts", { alias }),
    script: bundle("apps/playground/main.ts"),
  };
  const page = readFileSync(join(root, "apps/playground/playground.html"), "utf8");
  write(
    "playground.html",
    page.replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name] ?? ""),
  );
} else {
  write("page.js", bundle("notebooks-export/web/page.ts"));
  write("style.css", bundle("notebooks-export/web/style.css"));
  // Without its optional native canvas, Vega estimates the width of text.
  const alias = { "vega-canvas": join(modules, "vega-canvas/build/vega-canvas.browser.js") };
  write("draw.js", bundle("notebooks-export/web/draw.ts", { platform: "node", alias }));
}
