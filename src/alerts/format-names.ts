// Apart from formats.ts, since the published types name these and must not reach the database's.
export const ALERT_FORMATS = ["duly", "slack", "discord"] as const;
export type AlertFormat = (typeof ALERT_FORMATS)[number];
