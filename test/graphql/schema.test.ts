import { readdirSync, readFileSync } from "node:fs";
import { buildSchema, findBreakingChanges, printSchema } from "graphql";
import { expect, test } from "vitest";
import { schema } from "../../src/graphql/schema.js";
import { packageFile } from "../../src/base/package-files.js";
import { RELEASES } from "../support/release-fixture.js";

test("schema.graphql is what the code prints; `npm run generate` mends it", () => {
  expect(readFileSync(packageFile("schema/schema.graphql"), "utf8")).toBe(
    `${printSchema(schema)}\n`,
  );
});

test.each(readdirSync(RELEASES))("nothing breaks a program written for release %s", (release) => {
  const released = buildSchema(readFileSync(`${RELEASES}/${release}/schema.graphql`, "utf8"));
  expect(findBreakingChanges(released, schema)).toEqual([]);
});
