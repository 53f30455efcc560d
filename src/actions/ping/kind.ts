// The ping action watches a job that another machine starts. It calls nothing: each trigger opens
// an attempt, which a request to `/ping/SECRET` finishes (`open-attempts/pings.ts`).
import { randomUUID } from "node:crypto";
import { TOKEN_PREFIX } from "../../base/attempt-token.js";
import { invalid } from "../../base/held.js";
import type { ActionKind, ActionRunner } from "../kind.js";

export interface PingInput {
  secret?: string | null;
}

export interface Ping {
  secret: string;
}

export const PING_SECRET = /^[\w-]{16,128}$/;

export const pingKind: ActionKind<PingInput, Ping, unknown> = {
  inWords: () => "ping from another machine",
  refuseTenant: () => null,
  secrets: () => ({ secret: null }),
  open: () => runner,
};

const runner: ActionRunner<PingInput, Ping> = {
  define({ secret }, previous) {
    // Some clients of healthchecks.io take nothing but a UUID.
    if (secret == null) return { definition: { secret: previous?.secret ?? randomUUID() } };
    if (PING_SECRET.test(secret) && !secret.startsWith(TOKEN_PREFIX))
      return { definition: { secret } };
    return invalid(
      "secret",
      `A ping's secret is 16 to 128 letters, digits, hyphens and underscores, and does not begin with ${TOKEN_PREFIX}. Leave it out to have one generated.`,
    );
  },
  requirementOf: () => null,
  provides: [],
  dependencyOf: () => null,
  pingSecretOf: ({ secret }) => secret,
  // Only an event that was recorded with a report, before its schedule became a ping, gets here.
  run: async () => ({ error: null, isDeferred: true }),
  canBeStopped: () => true,
  async stop() {},
};
