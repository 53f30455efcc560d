// Builds the console into `dist/console/`.
import { createHash } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import { build } from "esbuild";
import { packageFile } from "../src/base/package-files.js";
import { licencesOf } from "./licences.js";

const source = packageFile("src/console");
const target = packageFile("dist/console");

const { outputFiles, metafile } = await build({
  absWorkingDir: packageFile(""),
  entryPoints: {
    script: join(source, "main.tsx"),
    style: join(source, "styles/main.css"),
  },
  loader: { ".svg": "dataurl" },
  outdir: join(target, "assets"),
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
  metafile: true,
  logLevel: "warning",
});

await rm(target, { recursive: true, force: true });
await mkdir(join(target, "assets"), { recursive: true });

let page = await readFile(join(source, "index.html"), "utf8");
const icon = { path: "icon.svg", contents: await readFile(join(source, "icon.svg")) };
for (const file of [...outputFiles, icon]) {
  // A name that changes with the content can be cached for ever.
  const { name, ext } = parse(file.path);
  const hash = createHash("sha256").update(file.contents).digest("hex").slice(0, 10);
  const address = `assets/${name}-${hash}${ext}`;
  await writeFile(join(target, address), file.contents);
  page = page.replace(`assets/${basename(file.path)}`, address);
}
await writeFile(join(target, "index.html"), page);
await writeFile(packageFile("dist/THIRD-PARTY-LICENSES-console.txt"), licencesOf([metafile]));
