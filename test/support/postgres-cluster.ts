import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

export interface Cluster {
  /** An empty database, as its owner, who is no superuser. */
  url: string;
  /** The same database, as the superuser. */
  adminUrl: string;
  /** Holds its socket, and belongs to the account that it runs as. */
  folder: string;
  /** "immediate" is a crash: the next start recovers from the log. */
  stop(mode?: StopMode): Promise<void>;
  /** Starts it again, on the same port and with the same data. */
  start(): Promise<void>;
  restart(mode?: StopMode): Promise<void>;
  /** Stops it and deletes its files. */
  close(): Promise<void>;
}

type StopMode = "fast" | "immediate";

interface ClusterOptions {
  /** Without this it never waits for the disk. */
  durable?: boolean;
  /** It starts as a copy of this one, and follows it. */
  standbyOf?: Cluster;
}

/** Starts a throwaway PostgreSQL on loopback. */
export async function startCluster({ durable, standbyOf }: ClusterOptions = {}): Promise<Cluster> {
  const programs = findPrograms();
  const account = unprivilegedAccount();
  const folder = fs.mkdtempSync(join(tmpdir(), "duly-postgres-"));
  if (account) fs.chownSync(folder, account.uid, account.gid);
  const data = join(folder, "data");
  const logFile = join(folder, "postgres.log");
  const asAccount = { cwd: folder, ...account };
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(programs, program), ["--pgdata", data, ...args], asAccount);

  // The server outlives this process unless it is stopped, so stop it on any orderly exit.
  const discard = () => {
    process.off("exit", discard);
    try {
      const args = ["--pgdata", data, "--mode=immediate", "stop"];
      execFileSync(join(programs, "pg_ctl"), args, { ...asAccount, stdio: "ignore" });
    } catch {
      // It was not running.
    }
    fs.rmSync(folder, { recursive: true, force: true });
  };
  process.on("exit", discard);

  const password = standbyOf ? new URL(standbyOf.url).password : randomBytes(12).toString("hex");
  const passwordFile = join(folder, "password");
  fs.writeFileSync(passwordFile, password);
  const initdb = (...locale: string[]) =>
    run(
      "initdb",
      ...["--username=postgres", "--auth=scram-sha-256", `--pwfile=${passwordFile}`],
      ...["--encoding=UTF8", "--no-sync", ...locale],
    );
  if (standbyOf) {
    const quickly = ["--checkpoint=fast", "--no-sync"];
    await run("pg_basebackup", "--dbname", standbyOf.adminUrl, "--write-recovery-conf", ...quickly);
  } else {
    // Real databases rarely sort by code point, so prefer a collation that does not either.
    await initdb("--locale=C", "--locale-provider=icu", "--icu-locale=en-US")
      .catch(() => initdb("--locale=en_US.UTF-8"))
      .catch(() => initdb("--locale=C"));
  }

  const port = await freePort();
  const settings = [
    "listen_addresses = '127.0.0.1'",
    `port = ${port}`,
    `unix_socket_directories = '${folder}'`,
    "max_connections = 300",
    ...(durable ? ["shared_buffers = 512MB", "max_wal_size = 4GB"] : ["fsync = off"]),
  ];
  fs.appendFileSync(join(data, "postgresql.conf"), `${settings.join("\n")}\n`);

  const start = async () => {
    await run("pg_ctl", "--wait", "--log", logFile, "start").catch(() => {
      throw new Error(
        `PostgreSQL did not start:\n${fs.readFileSync(logFile, "utf8").slice(-2000)}`,
      );
    });
  };
  const stop = async (mode: StopMode = "fast") => {
    await run("pg_ctl", "--wait", `--mode=${mode}`, "stop");
  };
  await start();

  const urlOf = (user: string, database = user) =>
    `postgres://${user}:${password}@127.0.0.1:${port}/${database}`;
  if (!standbyOf) {
    await query(urlOf("postgres"), `create role duly login password '${password}'`);
    await query(urlOf("postgres"), "create database duly owner duly");
  }

  return {
    url: urlOf("duly"),
    adminUrl: urlOf("postgres", "duly"),
    folder,
    start,
    stop,
    restart: (mode) => stop(mode).then(start),
    close: async () => discard(),
  };
}

/** Runs one statement on a connection of its own. */
export async function query(url: string, text: string, values: unknown[] = []) {
  const client = new pg.Client(url);
  client.on("error", () => {}); // The pending call rejects with the same error.
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export function freePort(): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer().on("error", reject);
    server.listen(0, "127.0.0.1", () => {
      const { port } = server.address() as AddressInfo;
      server.close(() => resolve(port));
    });
  });
}

function findPrograms(): string {
  const debian = "/usr/lib/postgresql";
  const versions = fs.existsSync(debian) ? fs.readdirSync(debian) : [];
  const found = [
    ...(process.env.PATH ?? "").split(delimiter),
    outputOf("pg_config", "--bindir"),
    ...versions.sort((a, b) => Number(b) - Number(a)).map((name) => join(debian, name, "bin")),
  ].find(
    (folder) =>
      folder &&
      ["initdb", "pg_ctl", "pg_basebackup", "postgres"].every((name) =>
        fs.existsSync(join(folder, name)),
      ),
  );
  if (found) return found;
  throw new Error(
    "PostgreSQL's initdb and pg_ctl are not on PATH, in `pg_config --bindir` or under " +
      `${debian}. Install the server, for example with \`apt-get install postgresql\`.`,
  );
}

/** PostgreSQL refuses to run as root. */
export function unprivilegedAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const name = ["postgres", "nobody"].find((user) => outputOf("id", "-u", user));
  if (!name) throw new Error("PostgreSQL cannot run as root. Add a user named postgres.");
  return { uid: Number(outputOf("id", "-u", name)), gid: Number(outputOf("id", "-g", name)) };
}

function outputOf(program: string, ...args: string[]): string | undefined {
  try {
    return execFileSync(program, args, { encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return undefined;
  }
}
