// What Duly loads on first use, where the caller cannot wait for an `import()`. The build copies
// this file as it is, because an application's bundler follows a plain `require`, and does not follow
// one made by `createRequire`.
exports.loadConsoleFiles = () => require("#console");
exports.loadCronstrue = () => require("cronstrue");
exports.loadIconv = () => require("iconv-lite");
exports.loadOpenTelemetry = () => require("@opentelemetry/api");
exports.loadPromClient = () => require("prom-client");
exports.loadRruleTemporal = () => require("rrule-temporal");
exports.loadSqlite = () => require("better-sqlite3");
exports.loadWindowsIana = () => require("windows-iana");
