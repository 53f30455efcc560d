// Which of a URL's hosts, and which of its ways to encrypt, new connections take. Most URLs have
// one such route. Of several, the first that works is kept until it fails.
import pg from "pg";
import { codeOf, messageOf } from "../../base/errors.js";
import { translate } from "./errors.js";
import type { ConnectionSettings } from "./libpq.js";

const ANSWER_MS = 5000;

export class Routes {
  /** The driver's settings for a new connection. Call `find` first. */
  config: pg.ClientConfig;
  private finding: Promise<void> | null = null;
  private isFound = false;

  constructor(
    readonly settings: ConnectionSettings,
    common: pg.ClientConfig,
  ) {
    const { routes, enableChannelBinding } = settings;
    this.config = {
      ...common,
      connectionString: routes[0],
      connectionTimeoutMillis: ANSWER_MS,
      enableChannelBinding,
    };
  }

  async find(): Promise<void> {
    if (this.isFound || this.settings.routes.length === 1) return;
    await (this.finding ??= this.tryEach().finally(() => (this.finding = null)));
  }

  /** After a failure, which may mean that another host has become the primary. */
  forget(): void {
    this.isFound = false;
  }

  /** Whether a new connection gets any reply. A pooler gives one even while its pool is busy. */
  isAnswering(): Promise<boolean> {
    return visit(this.config).then(
      () => true,
      (error: unknown) => error instanceof pg.DatabaseError,
    );
  }

  private async tryEach(): Promise<void> {
    const failures: unknown[] = [];
    for (const connectionString of this.settings.routes) {
      const config = { ...this.config, connectionString };
      try {
        await visit(config, this.settings.hasSeveralHosts ? requireWritable : undefined);
        [this.config, this.isFound] = [config, true];
        return;
      } catch (error) {
        failures.push(error);
      }
    }
    // What a server said, such as that the password is wrong, tells more than that another is down.
    const said = failures.find((error) => error instanceof pg.DatabaseError);
    const reasons = [...new Set(failures.map(messageOf))].join("; ");
    translate(said ?? Object.assign(new Error(reasons), { code: codeOf(failures[0]) }));
  }
}

/** Connects for the time of one check. */
async function visit(
  config: pg.ClientConfig,
  check?: (client: pg.Client) => Promise<void>,
): Promise<void> {
  const client = new pg.Client({ ...config, query_timeout: ANSWER_MS });
  // The pending call rejects with the same error.
  client.on("error", () => {});
  try {
    await client.connect();
    await check?.(client);
  } finally {
    // A silent host would never answer the goodbye.
    client.end().catch(() => {});
    client.connection.stream.destroy();
  }
}

/** Duly writes, so it passes over a standby whatever `target_session_attrs` says. */
async function requireWritable(client: pg.Client): Promise<void> {
  const { rowCount } = await client.query(
    "select 1 where current_setting('transaction_read_only') = 'off'",
  );
  if (rowCount === 0) throw new Error(`${client.host}:${client.port} is read-only`);
}
