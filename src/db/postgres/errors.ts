// Sorts the driver's errors into those that mean that the database is away and all others, and adds
// advice where the cause is in the URL.
import pg from "pg";
import { codeOf, messageOf } from "../../base/errors.js";
import { DatabaseUnavailable } from "../engine.js";

/** Connection, read-only, transaction-timeout, resource, lock-timeout, shutdown and I/O errors. */
const UNAVAILABLE = /^(08|25006|25P0[34]|53|55P03|57|58)/;

/** Each is tried on an error's code and message. */
const ADVICE: [RegExp, string][] = [
  [
    /SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT/,
    "Its certificate is not from a known authority: add sslrootcert=/path/to/ca.pem to the URL. Unlike in psql, sslmode=require checks it too. To encrypt with no check, use sslmode=no-verify",
  ],
  [
    /ERR_TLS_CERT_ALTNAME_INVALID/,
    "Connect by a host name that its certificate has. To check only its authority, use sslmode=verify-ca with sslrootcert",
  ],
  [/does not support SSL/, "Turn TLS on there, or use sslmode=disable"],
  [/pg_hba\.conf.*no encryption/, "If it requires TLS, add sslmode=verify-full to the URL"],
];

/** Throws the driver's error in the form that the rest of Duly expects. */
export function translate(error: unknown): never {
  const advice = ADVICE.find(([sign]) => sign.test(`${codeOf(error)} ${messageOf(error)}`))?.[1];
  if (error instanceof pg.DatabaseError && !UNAVAILABLE.test(error.code ?? "") && !advice) {
    // These can quote a whole row, secrets included, and the error may be logged.
    throw Object.assign(error, { detail: undefined, where: undefined });
  }
  const reason = messageOf(error).replace(
    /^SASL: .*client password.*/,
    "it asks for a password. Give one in the URL or in PGPASSWORD",
  );
  throw new DatabaseUnavailable(
    `The database is unavailable: ${reason}.${advice ? ` ${advice}.` : ""}`,
    {
      cause: error,
    },
  );
}

/** PostgreSQL's own code for an error, also after `translate`. */
export function sqlStateOf(error: unknown): string | undefined {
  return codeOf(error instanceof DatabaseUnavailable ? error.cause : error);
}

/** A migration changed the columns that a prepared statement returns, or the session has lost it. */
export function isStalePrepared(error: unknown): boolean {
  return (
    error instanceof pg.DatabaseError &&
    (error.routine === "RevalidateCachedQuery" || error.routine === "FetchPreparedStatement")
  );
}
