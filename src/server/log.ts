import type { Writable } from "node:stream";
import { pino } from "pino";
import { codeOf, messageOf } from "../base/errors.js";
import { isBackedUp, type Logger } from "../base/logger.js";

export type LogLevel = keyof Logger | "silent";

export interface LogOptions {
  level: LogLevel;
  /** Text that must appear in no line, such as the tokens. */
  secrets: readonly string[];
  stream: Writable & { isTTY?: boolean };
}

const HIDDEN = "[hidden]";
const SECRET_FIELD = /secret|token|password|authorization|headers/i;
/** A shorter secret could be any word, and blanking each one would spell it out. */
const MIN_SECRET_CHARACTERS = 6;
const MAX_FIELD_DEPTH = 5;

/** Readable on a terminal, and one JSON object on each line anywhere else. */
export async function createLog({ level, secrets, stream }: LogOptions): Promise<Logger> {
  // A full disk or a closed pipe costs the line, not the server.
  stream.on("error", () => {});
  const logger = pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: (scrubbed: unknown) => scrubbed },
    },
    stream.isTTY ? await readable(stream) : stream,
  );
  let dropped = 0;
  stream.on("drain", () => {
    const lines = dropped;
    dropped = 0;
    if (lines > 0) logger.warn({ lines }, "Lines were dropped, since the log's reader fell behind");
  });
  const method =
    (name: keyof Logger): Logger["info"] =>
    (fields, message) => {
      if (!logger.isLevelEnabled(name)) return;
      // Warnings and errors have room left when a task's printing has used up its own.
      if (isBackedUp(stream, name === "warn" || name === "error" ? 2 : 1)) {
        dropped++;
        return;
      }
      logger[name](scrub(fields, secrets, MAX_FIELD_DEPTH), hideSecrets(message, secrets));
    };
  return {
    debug: method("debug"),
    info: method("info"),
    warn: method("warn"),
    error: method("error"),
  };
}

async function readable(stream: Writable): Promise<{ write(line: string): void }> {
  // Inlined, since one of its dependencies asks for Node 22, at which Yarn 1 stops an install.
  const { prettyFactory } = (await import("pino-pretty")).default;
  const colorize = !process.env.NO_COLOR;
  const format = prettyFactory({ colorize, singleLine: true, ignore: "pid" });
  return { write: (line) => void stream.write(format(line)) };
}

/** Blanks the known secrets, and the password in any URL. */
function hideSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= MIN_SECRET_CHARACTERS)
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
    .replace(/(:\/\/[^\s:/@]*:)[^\s/]*@/g, `$1${HIDDEN}@`)
    .replace(/([?&]\w*password=)[^\s&"]*/gi, `$1${HIDDEN}`);
}

function scrub(value: unknown, secrets: readonly string[], levelsLeft: number): unknown {
  if (typeof value === "string") return hideSecrets(value, secrets);
  if (typeof value !== "object" || value === null) return value;
  if (levelsLeft === 0) return "…";
  const inner = (child: unknown): unknown => scrub(child, secrets, levelsLeft - 1);
  // A driver's error may carry the row or the connection settings, so only these are kept.
  if (value instanceof Error) {
    const { name, stack, cause } = value;
    return inner({ type: name, message: messageOf(value), code: codeOf(value), stack, cause });
  }
  if (Array.isArray(value)) return value.map(inner);
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [
      key,
      SECRET_FIELD.test(key) ? HIDDEN : inner(child),
    ]),
  );
}
