// Every fenced block of the manual has a test. Either examples.test.ts runs it because of its
// kind, or some test asks for it with `blockWith`.
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { blocksIn, pagesIn, textOf } from "../support/manual.js";

const requests = readdirSync(packageFile("test"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.ts") && !file.includes("node_modules"))
  .flatMap((file) => [
    ...textOf(`test/${file}`).matchAll(/blockWith\(\s*"(.+?)",\s*"(.+?)",?\s*\)/g),
  ])
  .map(([, page, text]) => ({ page, text }));

function untestedIn(page: string, markdown: string) {
  const blocks = blocksIn(markdown);
  const askedFor = requests
    .filter((request) => request.page === page)
    .map(({ text }) => blocks.filter(({ code }) => code.includes(text)))
    .filter((found) => found.length === 1)
    .flat();
  return blocks.filter((block) => !block.kind && !askedFor.includes(block)).map(({ code }) => code);
}

test.each(pagesIn(packageFile("")))("every block of %s has a test", (page) => {
  expect(untestedIn(page, textOf(page))).toEqual([]);
});

test.each([
  "```ts\nawait duly.enqueue('new');\n```",
  "```sh\nduly list\nrm new.db\n```",
  '```json\n{ "new": 1 }\n```',
  "```\nnew\n```",
  "- In a list:\n  ```text\n  new\n  ```",
  "~~~text\nnew\n~~~",
  "```console\n$ duly enqueue reminders --key new\n```",
])("a block that a page gains is found: %j", (block) => {
  const page = "docs/jobs.md";
  expect(untestedIn(page, `${textOf(page)}\n${block}\n`).at(-1)).toContain("new");
});
