/** The text of each of the console's files, by its path. */
export function loadConsoleFiles(): Record<string, string>;
export function loadCronstrue(): typeof import("cronstrue").default;
export function loadIconv(): typeof import("iconv-lite");
export function loadOpenTelemetry(): typeof import("@opentelemetry/api");
export function loadPromClient(): typeof import("prom-client");
export function loadRruleTemporal(): typeof import("rrule-temporal");
export function loadSqlite(): typeof import("better-sqlite3");
export function loadWindowsIana(): typeof import("windows-iana");
