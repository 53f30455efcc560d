// Upgrades the database that is named, and is killed once every table is changed but none committed.
import { TABLE_SETS } from "../../src/app/migrations.js";
import { Database } from "../../src/db/database.js";

const die = () => {
  process.kill(process.pid, "SIGKILL");
  return [];
};
await Database.open(process.argv[2], [
  ...TABLE_SETS,
  { name: "fatal", tables: {}, migrations: [die] },
]);
