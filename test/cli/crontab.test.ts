import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { nameOf } from "../../src/cli/crontab/script.js";
import { START } from "../support/harness.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";
import { duly, fileWith } from "./support.js";

afterAll(cleanUp);

const SETTINGS = ["--time-zone", "Europe/Berlin", "--catch-up", "future-only"];

async function convert(crontab: string | Buffer, ...flags: string[]) {
  const out = join(temporaryFolder(), "jobs");
  const file = fileWith(crontab, "crontab");
  const result = await duly(["crontab", file, "--out", out, "--json", ...SETTINGS, ...flags]);
  return { ...result, ...JSON.parse(result.stdout), out, file };
}

test("a crontab as people write it converts, applies, and runs as under cron", async () => {
  const home = realpathSync(temporaryFolder());
  const { username, homedir } = userInfo();
  // Each line, and for a job what it prints.
  const lines: [string, string?][] = [
    ["\uFEFF# Costs ${SECRET}, it's said"],
    [
      "0 1 * * * env | grep -vE '^(PWD|SHLVL|_|LANG|DULY_\\w+)=' | sort",
      `HOME=${homedir}\nLOGNAME=${username}\nPATH=/usr/bin:/bin\nSHELL=/bin/sh\nUSER=${username}\n`,
    ],
    ["MAILTO=ops@example.com"],
    [`HOME=${home}`],
    ["  SPACED\t=  two  words # and more  "],
    [`QUOTED = " it's padded "`],
    [`SINGLE='say "hi"'`],
    ["PLAIN=$HOME/bin:`id`:100%"],
    ['EMPTY=""'],
    ["LOGNAME=someone"],
    [""],
    [
      '\t5\t4  * *\tsun\techo "$SPACED|$QUOTED|$SINGLE|$PLAIN|${EMPTY-unset}|$LOGNAME"; pwd',
      `two  words # and more| it's padded |say "hi"|$HOME/bin:\`id\`:100%||${username}\n${home}\n`,
    ],
    [
      String.raw`0 22 * * Mon-Fri printf '\%s|' 100\% 'a\\b' 'c\d' # no comment`,
      String.raw`100%|a\b|c\d|`,
    ],
    [String.raw`0 22 * jan,JUL * cat%Joe,%%it's 5\% \off%`, "Joe,\n\nit's 5% \\off\n"],
    ["@daily cat%no line end", "no line end\n"],
    ["@hourly cat; echo nothing came; echo A=b >&2", "nothing came\nA=b\n"],
    ["@reboot echo started"],
    ['@daily echo "$DULY_SCHEDULE $DULY_SCHEDULED $DULY_ATTEMPT"', `echo-2 ${START} 1\n`],
    ["10 3 * * * -n /bin/echo nightly", "nightly\n"],
    ["-10 3 13 * fri\t-q  -ns echo -n both days", "both days"],
    ["SPACED=later"],
    ["SHELL=/bin/bash"],
    ['*/15 * * * * [[ -n $BASH_VERSION ]] && echo "$SHELL $SPACED"', "/bin/bash later\n"],
  ];
  const { status, schedules, leftOut, stderr, out } = await convert(
    lines.map(([line]) => line).join("\r\n"),
  );
  expect(status).toBe(0);
  expect(leftOut).toMatchObject([{ line: 17, text: "@reboot echo started" }]);
  expect(stderr).toMatch(/MAILTO.*--notify[^]*@reboot echo started[^]*restart/);
  expect(schedules.map(({ line }) => line)).toEqual(
    lines.flatMap(([, printed], at) => (printed ? at + 1 : [])),
  );
  expect(statSync(join(out, "commands/job")).mode & 0o777).toBe(0o700);

  const server = await startServer(["--commands", join(out, "commands"), "--clock", START], {
    env: { OWN: "the server's" },
  });
  const env = { DULY_URL: server.url, SECRET: "hunter2" };
  expect(await duly(["apply", join(out, "duly.yaml")], env)).toMatchObject({
    status: 0,
    stderr: "",
  });
  const { definition } = JSON.parse((await duly(["show", "job", "--json"], env)).stdout);
  expect(definition).toMatchObject({
    description: "Costs ${SECRET}, it's said",
    cadence: { cron: "0 1 * * *", timeZone: "Europe/Berlin" },
    catchUp: "FUTURE_ONLY",
    maxAttempts: 1,
    overlap: "ALLOW",
    timeout: "24d",
  });

  for (const { name } of schedules) await duly(["run", name], env);
  await server.query(`mutation { advanceClock(to: "${START}") { __typename } }`);
  for (const { name, line } of schedules) {
    const attempt = JSON.parse((await duly(["logs", name, "--json"], env)).stdout);
    expect(attempt, lines[line - 1][0]).toMatchObject({ log: lines[line - 1][1], exitCode: 0 });
  }
});

test.each([
  ["0 22-2 * * * job", /runs backwards/],
  ["0 9 * * sat-sun job", /runs backwards/],
  ["5/10 * * * * job", /does not read "5\/10"/],
  ["0 9 L * * job", /does not read "L"/],
  ["0 9 * * 1#2 job", /does not read "1#2"/],
  ["0 0 9 * * * job", /more than five/],
  ["0 15 4 * * 1-5 /bin/echo weekdays", /more than five/],
  ["0 15 4 * * MON-FRI job", /more than five/],
  ["0 15 4 1 * ? job", /more than five/],
  ["~ 4 * * * job", /random time.*jitter/],
  ["0 4 * * * -x job", /option that no cron has/],
  ["61 * * * * job", /minute/],
  ["0 0 30 2 * job", /never fire/],
  ["0 9 * * job --all", /day of the week/],
  ["@fortnightly job", /nickname/],
  ["0 9 * * *", /neither/],
  ["export PATH=/opt/bin", /neither/],
  ['NAME="open', /neither/],
  ["CRON_TZ=Mars/Olympus\n0 9 * * * job", /not a time zone/],
])("lists %j as left out", async (text, reason) => {
  const { schedules, leftOut, stderr } = await convert(`@daily first\n${text}\n`);
  expect(schedules).toHaveLength(1);
  expect(leftOut).toMatchObject([
    { text: text.split("\n").at(-1), reason: expect.stringMatching(reason) },
  ]);
  expect(stderr).toContain(text.split("\n").at(-1));
});

test("warns of what means something else here, and keeps every comment", async () => {
  const { schedules, warnings, out } = await convert(
    [
      "# m h dom mon dow command",
      "# 0 3 * * * old-job --password=hunter2",
      "# Polls the queue",
      "*/90 * * * * poll 2>&1 && true",
      "CRON_TZ=Asia/Tokyo",
      "0 9 * * monday poll &",
      "CRON_TZ=",
      "0 9 * * 7 poll",
      "# The end",
    ].join("\n"),
    "--prefix",
    "web/",
  );
  expect(schedules.map(({ name, description, cadence }) => [name, description, cadence])).toEqual([
    ["web/poll", "Polls the queue", { cron: "*/60 * * * *", timeZone: "Europe/Berlin" }],
    ["web/poll-2", undefined, { cron: "0 9 * * monday", timeZone: "Asia/Tokyo" }],
    ["web/poll-3", undefined, { cron: "0 9 * * 7", timeZone: "Europe/Berlin" }],
  ]);
  expect(warnings.map(({ code }) => code)).toEqual([
    "LONG_STEP",
    "CRON_TZ",
    "BACKGROUND",
    "RESTART",
  ]);
  expect(readFileSync(join(out, "commands/poll"), "utf8")).toContain("# 0 3 * * * old-job");
  expect(readFileSync(join(out, "commands/poll-3"), "utf8")).toContain("# The end");
});

test("warns of a date's format that cron cuts short", async () => {
  const commands = [
    "tar cf $(date +%F).tar .",
    'date "+%F"',
    "date +\\%F",
    "cat%input",
    "find -exec ls {} +",
  ];
  const { warnings } = await convert(commands.map((command) => `@daily ${command}\n`).join(""));
  expect(warnings.filter(({ code }) => code === "PERCENT")).toMatchObject([
    { message: expect.stringMatching(/^Line 1:/) },
    { message: expect.stringMatching(/^Line 2:/) },
  ]);
});

test("takes one user's lines from a system crontab, and lists the others'", async () => {
  const crontab =
    "17 * * * *\troot\tcd / && run-parts /etc/cron.hourly\n@daily www-data php cron.php\n";
  expect(await convert(crontab)).toMatchObject({ status: 2, field: "system" });
  expect(await convert(crontab, "--system", "--user", "root")).toMatchObject({
    schedules: [{ name: "run-parts" }],
    leftOut: [{ line: 2, reason: expect.stringContaining('"www-data"') }],
  });
});

test.each([
  ["www-data /bin/echo queue", { status: 2, message: expect.stringContaining("add --system") }],
  ["daemon cd /srv && ./job", { status: 2, field: "system" }],
  ["deploy-bot /srv/job", { status: 0, stderr: expect.stringMatching(/USER_COLUMN.*--system/) }],
])("without --system, looks for a user at the start of %j", async (command, result) => {
  expect(await convert(`*/15 * * * * ${command}\n`)).toMatchObject(result);
});

test.each(["sync /srv", "cd /srv && job", "mail -s report ops", "7z a /srv", "monitor --all"])(
  "%j is a command, with no user or time before it",
  async (command) => {
    const { status, stderr } = await convert(`*/15 * * * * ${command}\n`);
    expect(status).toBe(0);
    expect(stderr).not.toContain("--system");
  },
);

test("a job alerts with its output where cron would have mailed it to a MAILTO", async () => {
  const lines = ["@daily a", "MAILTO=ops", "@daily b", "@daily -n c", 'MAILTO=""', "@daily d"];
  const { schedules } = await convert(lines.join("\n"));
  expect(schedules.map(({ action }) => action.command)).toEqual([
    { name: "a" },
    { name: "b", alertOnOutput: true },
    { name: "c" },
    { name: "d" },
  ]);
});

test.each([
  [[], "a\\b me", true],
  [["--cron", "debian"], "a\\b me", false],
  [["--cron", "cronie"], `a\\\\b ${userInfo().username}`, false],
])("with %j, a double backslash and USER give %j", async (flags, printed, warns) => {
  const line = String.raw`@daily printf '\%s \%s' 'a\\b' "$USER"`;
  const { out, stderr } = await convert(`USER=me\n${line}\n`, ...flags);
  expect(execFileSync(join(out, "commands/printf"), { encoding: "utf8" })).toBe(printed);
  expect(stderr.includes("BACKSLASH")).toBe(warns);
});

test("only cronie takes a range of days that ends on Sunday", async () => {
  const { schedules } = await convert("0 9 * * sat-sun job\n", "--cron", "cronie");
  expect(schedules).toMatchObject([{ cadence: { cron: "0 9 * * sat-sun" } }]);
});

test("--overlap sets each job's overlap, unless its line has -s", async () => {
  const { schedules } = await convert("@daily one\n@daily -s two\n", "--overlap", "queue");
  expect(schedules.map(({ overlap }) => overlap)).toEqual(["QUEUE", "SKIP"]);
});

test("is held, and writes nothing, rather than guess or overwrite", async () => {
  const { out, file } = await convert("@daily job\n");
  const again = await duly(["crontab", file, "--out", out, ...SETTINGS]);
  expect(again).toMatchObject({ status: 2, stderr: expect.stringContaining("CONFLICT") });
  const fresh = join(out, "fresh");
  for (const [given, named] of [
    [SETTINGS.slice(2), "--time-zone"],
    [SETTINGS.slice(0, 2), "--catch-up"],
  ] as const) {
    const result = await duly(["crontab", file, "--out", fresh, ...given]);
    expect(result).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${named} is missing`),
    });
  }
  expect(existsSync(fresh)).toBe(false);
  expect(await convert("@reboot job\n")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("@reboot job"),
  });
  expect(await convert(Buffer.from("# Büro\n@daily job\n", "latin1"))).toMatchObject({
    status: 2,
    message: expect.stringContaining("UTF-8"),
  });
  expect(await convert("#".repeat(2 ** 20 + 1))).toMatchObject({ reason: "OUT_OF_RANGE" });
});

test.each([
  ["cd /srv && nice -n 10 ./Backup.sh --all", "backup"],
  ["flock -n /tmp/a.lock /usr/bin/python3 /opt/sync_users.py", "sync_users"],
  ["test -x /usr/sbin/anacron || { cd / && run-parts /etc/cron.daily; }", "run-parts"],
  ["TZ=UTC ../../x/../.. > /dev/null", "job"],
])("names %j %s", (command, name) => expect(nameOf(command)).toBe(name));
