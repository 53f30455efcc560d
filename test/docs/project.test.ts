// The blocks of the pages for contributors.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { blockWith, linesOf, textOf } from "../support/manual.js";

test("the layout lists all that is in src/, and nothing else", () => {
  const listed = blockWith("docs/contributing.md", "the library's entry").match(
    /(?<=^  )[\w.-]+/gm,
  );
  expect(listed.sort()).toEqual(readdirSync(packageFile("src")).sort());
});

// The benchmarks take over an hour, so their commands do not run here.
test("the benchmarks' commands name flags and workloads that exist", () => {
  const [install, ...runs] = linesOf(blockWith("docs/benchmarks.md", "npm ci --prefix"));
  const folder = /--prefix (\S+)/.exec(install)[1];
  const workloads = readdirSync(packageFile(`${folder}/workloads`));
  for (const line of runs) {
    const [, flag, workload] = /bench -- (?:--(\S+)|(\S+))/.exec(line);
    if (flag) expect(textOf(`${folder}/run.ts`)).toMatch(new RegExp(`\\b${flag}: `));
    else expect(workloads).toContain(`${workload}.ts`);
  }
});
