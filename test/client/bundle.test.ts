import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";

test("the built client bundles for a browser, with no server code and no other package", async () => {
  const { metafile } = await build({
    entryPoints: [packageFile("dist/client/index.js")],
    bundle: true,
    platform: "browser",
    format: "esm",
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs)).toEqual(["dist/client/index.js"]);
  const built = readFileSync(packageFile("dist/client/index.js"), "utf8");
  const inlined = built.match(/(?<=^\/\/ .*node_modules\/)[^/]+/gm);
  expect([...new Set(inlined)].sort()).toEqual(["eventsource-parser", "graphql"]);
});
