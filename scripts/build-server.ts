// Builds the library, the command, the entry scripts and the playground into `dist/`.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { renderGraphiQL } from "@graphql-yoga/render-graphiql";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { buildSchema } from "graphql";
import { packageFile } from "../src/base/package-files.js";
import { jsonSchemaOf } from "./json-schema.js";
import { licencesOf } from "./licences.js";

const { dependencies } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as {
  dependencies: Record<string, string>;
};
const keepLibrariesApart: Plugin = {
  name: "libraries",
  setup: (build) =>
    build.onResolve({ filter: /\/libraries\.cjs$/ }, () => ({
      path: "#libraries",
      external: true,
    })),
};
const shared = {
  absWorkingDir: packageFile(""),
  bundle: true,
  // The rest is inlined: every start needs it, and finding its thousand files would take most of that time.
  external: Object.keys(dependencies),
  plugins: [keepLibrariesApart],
  mainFields: ["module", "main"],
  metafile: true,
  splitting: true,
  format: "esm",
  outbase: "src",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  logLevel: "warning",
} satisfies BuildOptions;

rmSync(packageFile("dist/chunks"), { recursive: true, force: true });
const client = await build({
  ...shared,
  entryPoints: ["src/client/index.ts"],
  platform: "neutral",
});
const entries = await build({
  ...shared,
  entryPoints: ["src/**/*.entry.ts"],
  platform: "node",
});
const playground = await build({
  ...shared,
  entryPoints: ["src/playground/main.ts", "src/playground/page.html"],
  loader: { ".html": "copy" },
  format: "iife",
  splitting: false,
  minify: true,
  target: "es2022",
});
const server = await build({
  ...shared,
  entryPoints: ["src/index.ts", "src/testing/index.ts", "src/cli/main.ts"],
  platform: "node",
  target: "node20.19",
  inject: ["scripts/real-timers.ts"],
  // Node keeps the text of every module in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 120,
  // Inlined CommonJS still calls `require` for Node's own modules.
  banner: { js: "const require = process.getBuiltinModule;" },
  // With one copy of graphql, its slow check for a second one can find nothing.
  define: { "process.env.NODE_ENV": '"production"' },
});
copyFileSync(packageFile("src/base/libraries.cjs"), packageFile("dist/libraries.cjs"));
// A file and not a module, which would add nine megabytes to every application's bundle.
writeFileSync(
  packageFile("dist/playground/graphiql.html"),
  renderGraphiQL({ title: "Duly playground" }),
);
writeFileSync(
  packageFile("dist/THIRD-PARTY-LICENSES.txt"),
  licencesOf(
    [client, entries, playground, server].map(({ metafile }) => metafile),
    ["@graphql-yoga/render-graphiql"],
  ),
);

const api = buildSchema(readFileSync(packageFile("schema/schema.graphql"), "utf8"));
writeFileSync(packageFile("dist/duly.schema.json"), JSON.stringify(jsonSchemaOf(api), null, 2));
