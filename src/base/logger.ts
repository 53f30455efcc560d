type LogMethod = (fields: object, message: string) => void;

/** The part of pino's interface that Duly uses. */
export interface Logger {
  debug: LogMethod;
  info: LogMethod;
  warn: LogMethod;
  error: LogMethod;
}

const MOST_UNREAD_BYTES = 8 * 1024 * 1024;

/** Node keeps what a stream's reader has not taken, without limit, so a writer must stop by itself. */
export function isBackedUp(stream: { writableLength: number }, leeway = 1): boolean {
  return stream.writableLength > leeway * MOST_UNREAD_BYTES;
}

const ignore: LogMethod = () => {};

export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** The library's default. It writes each error as one line on standard error, and nothing else. */
export const standardErrorLogger: Logger = {
  ...silentLogger,
  error(fields, message) {
    if (isBackedUp(process.stderr)) return;
    // A driver's error may carry a row or the connection settings, so only its stack is written.
    const details = JSON.stringify(fields, (_, value: unknown) =>
      value instanceof Error ? value.stack : value,
    );
    console.error("duly: %s %s", message, details);
  },
};

export function keepsInfo(log: Logger): boolean {
  return log.info !== ignore;
}
