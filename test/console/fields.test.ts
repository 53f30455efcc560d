// The console's forms keep up with the schema. `fields.ts` says how to add a field.
import { getNamedType, type GraphQLType, isInputObjectType } from "graphql";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { filterInput, filterValues } from "../../src/console/filters/filter-values.js";
import { SAVED } from "../../src/console/lib/definitions.js";
import { scheduleInput, scheduleValues } from "../../src/console/schedules/schedule-values.js";
import { schema } from "../../src/graphql/schema.js";
import { scriptsFolder } from "../cli/support.js";
import { ok, startDuly } from "../support/harness.js";
import { startMailServer } from "../support/mail-server.js";
import { FILTERS, inputOf, prepare, SCHEDULES, stepsOf } from "./fields.js";

function pathsOf(type: GraphQLType, path: string[] = []): string[] {
  const named = getNamedType(type);
  if (!isInputObjectType(named)) return [path.join(".")];
  return Object.values(named.getFields()).flatMap((each) =>
    pathsOf(each.type, [...path, each.name]),
  );
}

const KINDS = [
  {
    type: "ScheduleInput",
    examples: SCHEDULES,
    save: "saveSchedule",
    valuesOf: scheduleValues,
    read: scheduleInput,
  },
  {
    type: "FilterInput",
    examples: FILTERS,
    save: "saveFilter",
    valuesOf: filterValues,
    read: filterInput,
  },
];

test.each(KINDS)("every field of $type has an example in fields.ts", ({ type, examples }) => {
  const given = stepsOf(examples)
    .flatMap(Object.keys)
    .map((path) => path.replace(/\.\d+/g, ""));
  expect(pathsOf(schema.getType(type)).filter((path) => !given.includes(path))).toEqual(["name"]);
});

test.each(KINDS)(
  "the form sets and clears every field of $type",
  async ({ examples, save, valuesOf, read }) => {
    const { client } = await startDuly({
      tasks: packageFile("test/fixtures/tasks"),
      commands: scriptsFolder({ "job.sh": "true" }),
      smtp: (await startMailServer()).url,
    });
    await prepare(client);
    let saved: object | undefined;
    for (const fields of stepsOf(examples)) {
      const model = ok(await client[save]({ input: inputOf("model", fields) })).definition;
      expect(model).toMatchObject(inputOf("model", fields));
      // No two schedules may have one ping secret.
      if (model.action?.ping) ok(await client.deleteSchedule({ name: "model", withHistory: true }));
      // The form has only the model's text, over the definition that it was opened with.
      const typed = Object.entries(valuesOf(model)).filter(([name]) => !name.endsWith(SAVED));
      const secrets = Object.entries(fields).filter(([path]) => path.endsWith(".secret"));
      const input = read({
        ...Object.fromEntries([...typed, ...secrets.map(([path, [secret]]) => [path, secret])]),
        name: "copy",
        [SAVED]: saved ? JSON.stringify(saved) : "",
      });
      saved = ok(await client[save]({ input })).definition;
      expect(saved).toEqual({ ...model, name: "copy" });
    }
  },
);
