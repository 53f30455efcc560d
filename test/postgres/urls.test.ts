// URLs as `psql` takes them, against a server without TLS and one with a private authority.
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { Database } from "../../src/db/database.js";
import { commandsWith, recordingLog } from "../actions/task/support.js";
import { privateAuthority } from "../support/certificates.js";
import { ok } from "../support/harness.js";
import { first, notes } from "../support/notes-database.js";
import {
  type Cluster,
  freePort,
  query,
  startCluster,
  unprivilegedAccount,
} from "../support/postgres-cluster.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";
import { createClient } from "../../src/client/index.js";
import { EVENTUALLY, onDemand } from "./servers.js";

let plain: Cluster;
let secure: Cluster;
let authority: string;

beforeAll(async () => {
  [plain, secure] = await Promise.all([startCluster(), startCluster()]);
  const own = privateAuthority(secure.folder, unprivilegedAccount());
  const { file, keyFile } = own.issue("localhost");
  authority = own.file;
  for (const setting of [`ssl_key_file = '${keyFile}'`, `ssl_cert_file = '${file}'`, "ssl = on"])
    await query(secure.adminUrl, `alter system set ${setting}`);
  await secure.restart();
}, 120_000);
afterAll(() => Promise.all([plain.close(), secure.close()]));
afterEach(cleanUp);

const urlOf = ({ url }: Cluster, hostname: string, search: string) =>
  Object.assign(new URL(url), { hostname, search: search.replace("CA", authority) }).href;

async function connect(url: string) {
  const log = recordingLog();
  const db = await Database.open(url, notes(first), log);
  onTestFinished(() => db.close());
  const sql = "select ssl from pg_stat_ssl where pid = pg_backend_pid()";
  const [{ ssl }] = (await db.read.run({ sql, parameters: [] })).rows as { ssl: boolean }[];
  return { ssl, isWarned: log.lines.some(({ level }) => level === "warn") };
}

test.each([
  ["localhost", "sslmode=verify-full&sslrootcert=CA", true, false],
  ["localhost", "sslmode=require&sslrootcert=CA&channel_binding=require", true, false],
  ["127.0.0.1", "sslmode=verify-ca&sslrootcert=CA", true, true],
  ["127.0.0.1", "sslmode=prefer", true, true],
  ["127.0.0.1", "sslmode=allow", false, true],
  ["127.0.0.1", "sslmode=no-verify", true, false],
  ["127.0.0.1", "sslmode=require&uselibpqcompat=true", true, false],
  ["127.0.0.1", "sslmode=disable", false, false],
])("%s with %s: encrypted %s, warned of %s", async (host, search, ssl, isWarned) => {
  expect(await connect(urlOf(secure, host, search))).toEqual({ ssl, isWarned });
});

test.each([
  ["localhost", "sslmode=require", /add sslrootcert=.*sslmode=require checks it/],
  ["localhost", "sslrootcert=system", /not from a known authority/],
  ["127.0.0.1", "sslmode=verify-full&sslrootcert=CA", /host name.*sslmode=verify-ca/],
])("%s with %s is refused, with advice", async (host, search, message) => {
  await expect(connect(urlOf(secure, host, search))).rejects.toThrow(message);
});

test("verify-ca refuses another authority's certificate", async () => {
  const { file } = privateAuthority(temporaryFolder());
  const url = Object.assign(new URL(secure.url), {
    search: `sslmode=verify-ca&sslrootcert=${file}`,
  });
  await expect(connect(url.href)).rejects.toThrow(/certificate/);
});

test("where the server has no TLS, prefer does without it and require does not", async () => {
  const url = (mode: string) => urlOf(plain, "127.0.0.1", `sslmode=${mode}`);
  expect(await connect(url("prefer"))).toEqual({ ssl: false, isWarned: true });
  await expect(connect(url("require"))).rejects.toThrow(/sslmode=disable/);
  const wrong = Object.assign(new URL(url("prefer")), { password: "wrong" });
  await expect(connect(wrong.href)).rejects.toThrow(/password authentication failed/);
});

test.each(["sslmode=require", "sslrootcert=system"])(
  "%s trusts the authorities that Node does, and prints no warning",
  async (search) => {
    const server = await startServer(
      ["--db", urlOf(secure, "localhost", `${search}&schema=served`)],
      {
        env: { NODE_EXTRA_CA_CERTS: authority },
      },
    );
    expect((await server.stop()).stderr).not.toMatch(/warn/i);
  },
);

test("a command does not inherit the PGPASSWORD that the server signs in with", async () => {
  const db = Object.assign(new URL(plain.url), { password: "", search: "schema=served" }).href;
  const commands = commandsWith({ show: 'echo "${PGPASSWORD-unset}"' });
  const server = await startServer(["--db", db, "--commands", commands], {
    env: { PGPASSWORD: new URL(plain.url).password },
  });
  const client = createClient({ url: `${server.url}/graphql` });
  const input = { ...onDemand("show").input, action: { command: { name: "show" } } };
  ok(await client.saveSchedule({ input }));
  ok(await client.runSchedule({ name: "show" }));
  await expect
    .poll(
      async () => (await server.query("{ events { nodes { attempts { log } } } }")).events,
      EVENTUALLY,
    )
    .toEqual({ nodes: [{ attempts: [{ log: "unset\n" }] }] });
});

test("when no host answers, each is named", async () => {
  const ports = [await freePort(), await freePort()];
  await expect(
    connect(`postgres:///duly?host=127.0.0.1,127.0.0.1&port=${ports.join()}`),
  ).rejects.toThrow(new RegExp(ports.join(".*")));
});
