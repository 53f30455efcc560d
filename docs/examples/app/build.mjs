// Bundles each process into one file, which runs with no node_modules.
import { build } from "esbuild";

await build({
  entryPoints: ["web.ts", "worker.ts"],
  outdir: "out",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  platform: "node",
  format: "esm",
  // pg is CommonJS, and calls `require` for Node's own modules.
  banner: {
    js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);',
  },
});
