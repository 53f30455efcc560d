/** The release of the IANA time zone database that this process uses, such as `2025c`. */
export const ZONE_RULES = process.versions.tz ?? "unknown";
