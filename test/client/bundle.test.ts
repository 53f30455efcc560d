import { build } from "esbuild";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";

test("the built client bundles for a browser, with no server code", async () => {
  const { metafile } = await build({
    entryPoints: [packageFile("dist/client/index.js")],
    bundle: true,
    platform: "browser",
    format: "esm",
    write: false,
    metafile: true,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (file) => /node_modules\/([^/]+)/.exec(file)?.[1] ?? [],
  );
  expect([...new Set(packages)].sort()).toEqual(["eventsource-parser", "graphql"]);
});
