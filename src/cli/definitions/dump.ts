// `duly dump`: the server's definitions as a file that `duly apply` finds unchanged. It is no
// backup, since it has no secret, record, state or history.
import { LIMITS } from "../../base/limits.js";
import { warning } from "../../base/warning.js";
import { collect, type ServerCommand } from "../connect.js";
import { plural } from "../../base/words.js";
import { printResult, printWarnings, withProgress } from "../output.js";
import { escapeVariables, type Section, SECTIONS, toYaml } from "./format.js";
import { asInput, inputTypeOf } from "./inputs.js";
import { storedCollections, storedFilters } from "./plan-collections.js";
import { storedGroups } from "./plan.js";

const HEADING =
  "# Without webhook secrets, headers and secret URLs, or commands' variables. The server keeps its own.\n";

export const dump: ServerCommand<{ prefix?: string }> = async (client, flags) => {
  const { prefix = "" } = flags;
  const [collections, groups, filters, schedules] = await withProgress(
    "Reading",
    Promise.all([
      storedCollections(client),
      storedGroups(client),
      storedFilters(client),
      collect(client.iterate.schedules({ prefix, first: LIMITS.page })),
    ]),
  );
  // Applied to another server, a schedule that was ended would start again.
  const open = schedules.filter(({ state }) => state !== "ENDED");
  const stored: Record<Section, { name: string }[]> = {
    collections,
    groups,
    filters,
    schedules: open.map(({ definition }) => definition),
  };
  const lists = SECTIONS.map((section) => {
    const chosen = stored[section].filter(({ name }) => name.startsWith(prefix));
    return [section, asInput(chosen, inputTypeOf(section))];
  });

  if (open.length < schedules.length) {
    const ended = plural(schedules.length - open.length, "ended schedule");
    printWarnings([warning("LEFT_OUT", null, `The dump leaves out ${ended}.`)]);
  }
  printResult(
    escapeVariables(Object.fromEntries(lists)),
    flags,
    (file) => HEADING + toYaml(file).replace(/\n$/, ""),
  );
};
