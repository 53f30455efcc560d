// The form of Duly's notifications, apart from the driver that listens for them.

export function channelOf(schema: string): string {
  return `duly:${schema}`;
}

/** The payload of a message that is not also kept in a table, and so has no id before the space. */
export function unstoredPayload(text: string): string {
  return ` ${text}`;
}
