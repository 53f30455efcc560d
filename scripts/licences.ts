import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";
import { packageFile } from "../src/base/package-files.js";

interface Manifest {
  name: string;
  version: string;
  license: string;
  author?: string | { name: string };
  repository?: string | { url: string };
}

/** The notice of every package that these builds inlined, and of the packages named in `others`. */
export function licencesOf(builds: Metafile[], others: string[] = []): string {
  const folders = new Set(
    builds
      .flatMap(({ inputs }) => Object.keys(inputs))
      .concat(others.map((name) => `node_modules/${name}`))
      .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const notices = [...folders].map(packageFile).map((folder) => {
    const read = (file: string): string => readFileSync(join(folder, file), "utf8");
    const { name, version, license, author, repository } = JSON.parse(
      read("package.json"),
    ) as Manifest;
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map(read);
    // Some ship no licence file, so their author and source are all there is to pass on.
    const credits = [
      typeof author === "object" ? author.name : author,
      typeof repository === "object" ? repository.url : repository,
    ].filter(Boolean);
    return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : credits)].join(
      "\n\n",
    );
  });
  return `${notices.sort().join("\n\n----\n\n")}\n`;
}
