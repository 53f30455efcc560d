/** The request took effect as written, but this is often a mistake. */
export interface Warning {
  /** Stable text, such as `CRON_DIALECT`. */
  readonly code: string;
  /** The input that it is about, as a dotted path without the leading `input.`. */
  readonly field: string | null;
  readonly message: string;
  readonly choices: readonly string[];
}

export function warning(
  code: string,
  field: string | null,
  message: string,
  choices: readonly string[] = [],
): Warning {
  return { code, field, message, choices };
}
