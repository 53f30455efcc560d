// The web process enqueues jobs and serves the console at /jobs/. It runs no job itself.
import { createServer } from "node:http";
import { createDuly, HeldError } from "duly";
import pg from "pg";
import { app } from "./app.js";
import { endTrial, startTrial } from "./users.js";

const { DATABASE_URL, DULY_TOKEN, HOST = "127.0.0.1", PORT = "3000" } = process.env;
if (!DATABASE_URL || !DULY_TOKEN) throw new Error("Set DATABASE_URL and DULY_TOKEN.");

const duly = await createDuly({ ...app, db: DATABASE_URL, token: DULY_TOKEN, run: false });
const pool = new pg.Pool({ connectionString: DATABASE_URL }).on("error", console.error);
await pool.query("create table if not exists users (email text primary key, paid boolean)");

async function inTransaction(work: (tx: pg.PoolClient) => Promise<void>): Promise<void> {
  const tx = await pool.connect();
  try {
    await tx.query("begin");
    await work(tx);
    await tx.query("commit");
  } catch (error) {
    await tx.query("rollback");
    throw error;
  } finally {
    tx.release();
  }
}

const routes: Record<string, (tx: pg.PoolClient, email: string) => Promise<void>> = {
  async "POST /sign-up"(tx, email) {
    const { rowCount } = await tx.query(
      "insert into users values ($1, false) on conflict do nothing",
      [email],
    );
    if (rowCount === 1) await startTrial(duly, email, tx);
  },
  async "POST /pay"(tx, email) {
    await tx.query("update users set paid = true where email = $1", [email]);
    await endTrial(duly, email, tx);
  },
};

const server = createServer((request, response) => {
  const [path = "", query] = (request.url ?? "").split("?");
  if (path.startsWith("/jobs/")) return duly.handler(request, response);
  const route = routes[`${request.method} ${path}`];
  if (!route) return void response.writeHead(404).end();
  inTransaction((tx) => route(tx, new URLSearchParams(query).get("email") ?? "")).then(
    () => response.writeHead(204).end(),
    (error: unknown) => {
      if (error instanceof HeldError) return response.writeHead(400).end(error.message);
      console.error(error);
      return response.writeHead(500).end();
    },
  );
}).listen(Number(PORT), HOST, () => console.log("Listening on", server.address()));

process.once("SIGTERM", () => {
  server.close(() => void pool.end());
  void duly.close();
});
