// Standard Webhooks, version 1 signatures: https://www.standardwebhooks.com
import { createHmac, randomBytes } from "node:crypto";

const PREFIX = "whsec_";

export const SECRET_FORMAT = `${PREFIX} followed by 24 to 64 random bytes in base64`;

export function generateSecret(): string {
  return PREFIX + randomBytes(32).toString("base64");
}

export function isValidSecret(secret: string): boolean {
  const key = keyOf(secret);
  // Node's decoder skips what is not base64, where a receiver's would refuse it.
  return key.length >= 24 && key.length <= 64 && key.toString("base64") === unprefixed(secret);
}

export function signatureHeaders(
  secret: string,
  id: string,
  body: string,
  now: number,
): Record<string, string> {
  const timestamp = String(Math.floor(now / 1000));
  const hmac = createHmac("sha256", keyOf(secret)).update(`${id}.${timestamp}.${body}`);
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${hmac.digest("base64")}`,
  };
}

function keyOf(secret: string): Buffer {
  return Buffer.from(unprefixed(secret), "base64");
}

function unprefixed(secret: string): string {
  return secret.startsWith(PREFIX) ? secret.slice(PREFIX.length) : secret;
}
