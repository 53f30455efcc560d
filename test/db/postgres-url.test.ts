import pg from "pg";
import { expect, test } from "vitest";
import { Database } from "../../src/db/database.js";
import { readConnectionSettings } from "../../src/db/postgres/libpq.js";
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
  ["postgres://duly:secret@one:1,[::1],two/duly", "postgres://one:1,[::1],two/duly"],
  ["postgresql://duly:secret@/duly?host=/run/postgresql", "postgres:///run/postgresql/duly"],
])("%s is shown as %s", (url, label) => {
  expect(readPostgresUrl(url)).toEqual({ label, schema: "duly" });
});

/** Each route as the driver reads it. */
const clientsOf = (url: string, env = {}) =>
  readConnectionSettings(url, env).routes.map((route) => new pg.Client(route));

test.each([
  ["one:1,[::1]:2,two/duly", {}, ["one 1", "::1 2", "two 5432"]],
  ["/duly?host=one,two&port=7", {}, ["one 7", "two 7"]],
  ["%2Frun%2Fpostgresql/duly?sslmode=prefer", {}, ["/run/postgresql 5432"]],
  ["/duly", { PGHOST: "one,two", PGPORT: "1,2" }, ["one 1", "two 2"]],
  ["", {}, ["localhost 5432"]],
])("postgres://%s with %j leads to %j", (rest, env, addresses) => {
  const clients = clientsOf(`postgres://${rest}`, env);
  expect(clients.map(({ host, port }) => `${host} ${port}`)).toEqual(addresses);
});

test.each([
  ["me%40corp:p%2Fw%@host/a%40b c", { user: "me@corp", password: "p/w%", database: "a@b c" }],
  [
    "host/other?dbname=shop&user=me&password=p%26w",
    { user: "me", password: "p&w", database: "shop" },
  ],
])("postgres://%s signs in as %j", (rest, expected) => {
  const [{ user, password, database }] = clientsOf(`postgres://${rest}`);
  expect({ user, password, database }).toEqual(expected);
});

test.each([
  ["sslmode=require", {}],
  ["sslmode=require&channel_binding=require", {}],
  ["sslmode=verify-ca", {}],
  ["sslrootcert=system", {}],
  ["ssl=true", {}],
  ["", { PGSSLMODE: "require" }],
])("?%s with %j checks the certificate and its name", (search, env) => {
  const clients = clientsOf(`postgres://host/duly?${search}`, env);
  expect(clients.map(({ ssl }) => ssl)).toEqual([{}]);
});

test.each([
  ["sslmode=requir", /sslmode cannot be "requir"/],
  ["sslMode=require", /"sslMode" is not supported/],
  ["sslrootcert=/no/such.pem", /sslrootcert cannot be read/],
  ["sslrootcert=system&sslmode=require", /sslrootcert=system needs/],
  ["sslpassword=secret", /"sslpassword" is not supported/],
  ["channel_binding=require&sslmode=no-verify", /channel_binding/],
  ["gssencmode=require", /gssencmode/],
  ["require_auth=scram-sha-256", /require_auth/],
  ["hostaddr=127.0.0.1", /hostaddr/],
  ["service=shop", /service/],
  ["target_session_attrs=standby", /target_session_attrs/],
  ["host=a,b,c&port=1,2", /one for each host/],
  ["port=70000", /port must be/],
  [`host=${"a,".repeat(16)}a`, /at most 16 hosts/],
])("?%s is refused with the part named", (search, message) => {
  const read = () => readConnectionSettings(`postgres://duly:secret@host/duly?${search}`, {});
  expect(read).toThrow(message);
  expect(read).not.toThrow(/secret/);
});

test("psql's keywords are not taken for the name of a file", async () => {
  await expect(Database.open("host=db password=secret", [])).rejects.toThrow(
    "Cannot open the database: give a file name or a postgres:// URL.",
  );
});
