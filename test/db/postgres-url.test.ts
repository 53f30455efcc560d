import { expect, test } from "vitest";
import { readPostgresUrl } from "../../src/db/postgres/url.js";

test.each([
  "se/cret",
  "123/secret",
  "/secret",
  "123?secret",
  "12?se=cret",
  "123#secret",
  "s@e/cret",
])("the unescaped password %s is refused, and not repeated", (password) => {
  const read = () => readPostgresUrl(`postgres://duly:${password}@127.0.0.1:5432/duly`);
  expect(read).toThrow(/%2F/);
  expect(read).not.toThrow(/cret/);
});

test.each([
  ["postgres://duly:se%2Fcret@127.0.0.1:5432/duly", "postgres://127.0.0.1:5432/duly"],
  ["postgres://duly:se@cret@127.0.0.1/a@b", "postgres://127.0.0.1/a@b"],
  ["postgres://127.0.0.1?user=me@example.com&password=secret", "postgres://127.0.0.1"],
  ["postgresql://duly:secret@/duly?host=/run/postgresql", "postgres:///run/postgresql/duly"],
])("%s is shown as %s", (url, label) => {
  expect(readPostgresUrl(url)).toEqual({ label, schema: "duly" });
});
