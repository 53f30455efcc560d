// Builds the library, the command, the entry scripts and the playground into `dist/`.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type BuildOptions, type Metafile } from "esbuild";
import { buildSchema } from "graphql";
import { packageFile } from "../src/base/package-files.js";
import { jsonSchemaOf } from "./json-schema.js";

/** Every start needs these, and finding their thousand files would take most of its time. */
const INLINED = [
  "@pothos/core",
  "commander",
  "dataloader",
  "eventsource-parser",
  "graphql",
  "graphql-yoga",
  "ipaddr.js",
  "kysely",
  "lru-cache",
];

const root = packageFile("");
const { dependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as {
  dependencies: Record<string, string>;
};
const shared = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  format: "esm",
  outbase: "src",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  logLevel: "warning",
} satisfies BuildOptions;

rmSync(packageFile("dist/chunks"), { recursive: true, force: true });
await build({
  ...shared,
  entryPoints: ["src/client/index.ts"],
  platform: "neutral",
  packages: "external",
});
await build({
  ...shared,
  entryPoints: ["src/**/*.entry.ts"],
  platform: "node",
  packages: "external",
});
await build({
  ...shared,
  entryPoints: ["src/playground/main.ts", "src/playground/page.html"],
  loader: { ".html": "copy" },
  format: "iife",
  splitting: false,
  minify: true,
  target: "es2022",
});
const { metafile } = await build({
  ...shared,
  entryPoints: ["src/index.ts", "src/testing/index.ts", "src/cli/main.ts"],
  platform: "node",
  target: "node20.19",
  mainFields: ["module", "main"],
  external: Object.keys(dependencies).filter(
    (name) => !INLINED.includes(name) && !name.startsWith("@graphql-tools/"),
  ),
  inject: ["scripts/real-timers.ts"],
  // Inlined CommonJS still calls `require` for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  // With one copy of graphql, its slow check for a second one can find nothing.
  define: { "process.env.NODE_ENV": '"production"' },
  metafile: true,
});
writeFileSync(packageFile("dist/THIRD-PARTY-LICENSES.txt"), licencesOf(metafile));

const api = buildSchema(readFileSync(packageFile("schema/schema.graphql"), "utf8"));
writeFileSync(packageFile("dist/duly.schema.json"), JSON.stringify(jsonSchemaOf(api), null, 2));

function licencesOf({ inputs }: Metafile): string {
  const folders = new Set(
    Object.keys(inputs).flatMap(
      (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
    ),
  );
  const notices = [...folders].map((folder) => {
    const read = (file: string): string => readFileSync(join(root, folder, file), "utf8");
    const { name, version, license } = JSON.parse(read("package.json")) as Record<string, string>;
    const texts = readdirSync(join(root, folder))
      .filter((file) => /^licen[cs]e/i.test(file))
      .map(read);
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  return `${notices.sort().join("\n\n----\n\n")}\n`;
}
