import { afterEach, expect, test } from "vitest";
import { cleanUp, runCommand, startServer } from "../support/process.js";
import { requests } from "./cases.js";

afterEach(cleanUp);

const HOSTS = [
  { TZ: "America/Los_Angeles", LC_ALL: "C" },
  { TZ: "Australia/Lord_Howe", LC_ALL: "ar_EG.UTF-8" },
  { TZ: "Pacific/Kiritimati", LC_ALL: "th_TH.UTF-8" },
];

test.each(HOSTS)("every case holds on a server in $TZ with the locale $LC_ALL", async (env) => {
  const server = await startServer([], { env });
  for (const { id, query, variables, expected } of requests) {
    expect({ id, ...(await server.query(query, variables)) }).toMatchObject({ result: expected });
  }
});

test.each(HOSTS)("duly next prints the same in $TZ", async (env) => {
  const flags = "--time-zone America/New_York --after 2027-03-13T00:00:00Z --count 3".split(" ");
  expect(await runCommand(["next", "30 2 * * *", ...flags], { env })).toEqual({
    status: 0,
    stderr: "",
    stdout: `At 02:30 (America/New_York)
2027-03-13T07:30:00.000Z  Sat 2027-03-13 02:30:00 -05:00
2027-03-14T07:00:00.000Z  Sun 2027-03-14 03:00:00 -04:00
2027-03-15T06:30:00.000Z  Mon 2027-03-15 02:30:00 -04:00
`,
  });
});
