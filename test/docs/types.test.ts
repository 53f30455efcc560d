// What the manual says that the compiler accepts and refuses.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterEach, beforeAll, expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { blockWith, projectWith } from "../support/manual.js";
import { cleanUp } from "../support/process.js";

const run = promisify(execFile);

beforeAll(() => run("npm", ["run", "build:types"], { cwd: packageFile("") }), 180_000);
afterEach(cleanUp);

async function errorsIn(files: Record<string, string>) {
  const cwd = projectWith(files, ["zod", "vitest", "@types"]);
  const flags = "--noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  const tsc = run(packageFile("node_modules/.bin/tsc"), [...flags, ...Object.keys(files)], { cwd });
  const { stdout } = await tsc.catch((failure) => failure);
  return stdout.trim().split("\n");
}

test("the README's program compiles under strict, but not with a wrong name or payload", async () => {
  const program = blockWith("README.md", "createDuly(");
  const errors = await errorsIn({
    "app.mts": program,
    "name.mts": program.replace('enqueue("welcome"', 'enqueue("welcom"'),
    "payload.mts": program.replace('"ada@example.com"', "41"),
  });
  expect(errors).toEqual([
    expect.stringMatching(/^name\.mts.*'"welcom"' is not assignable/),
    expect.stringMatching(/^payload\.mts.*'number' is not assignable to type 'string'/),
  ]);
});

test("the declaration gives the retention matcher its type", async () => {
  const usersTest = blockWith("docs/retention.md", "expect.extend");
  const errors = await errorsIn({
    "matchers.mts": blockWith("docs/retention.md", "declare module"),
    "pages.test.mts": usersTest,
    "wrong.test.mts": usersTest.replace("toBeWithinAllowance()", "toBeWithinAllowance(1)"),
  });
  expect(errors).toEqual([expect.stringMatching(/^wrong\.test\.mts.*Expected 0 arguments/)]);
});
