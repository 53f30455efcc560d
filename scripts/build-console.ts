// Builds the console into `dist/console.json`: one module, so that an application's bundle includes it.
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, join, parse } from "node:path";
import { build } from "esbuild";
import { packageFile } from "../src/base/package-files.js";
import { licencesOf } from "./licences.js";

const source = packageFile("src/console");

const { outputFiles, metafile } = await build({
  absWorkingDir: packageFile(""),
  entryPoints: {
    script: join(source, "main.tsx"),
    style: join(source, "styles/main.css"),
  },
  loader: { ".svg": "dataurl" },
  outdir: "assets",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  write: false,
  metafile: true,
  logLevel: "warning",
});

const files: Record<string, string> = {};
let page = await readFile(join(source, "index.html"), "utf8");
const icon = { path: "icon.svg", text: await readFile(join(source, "icon.svg"), "utf8") };
for (const file of [...outputFiles, icon]) {
  // A name that changes with the content can be cached for ever.
  const { name, ext } = parse(file.path);
  const hash = createHash("sha256").update(file.text).digest("hex").slice(0, 10);
  const address = `assets/${name}-${hash}${ext}`;
  files[address] = file.text;
  page = page.replace(`assets/${basename(file.path)}`, address);
}
await mkdir(packageFile("dist"), { recursive: true });
await writeFile(packageFile("dist/console.json"), JSON.stringify({ ...files, "index.html": page }));
await writeFile(packageFile("dist/THIRD-PARTY-LICENSES-console.txt"), licencesOf([metafile]));
