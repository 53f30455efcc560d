import type { Command } from "commander";
import { isHeld } from "../base/held.js";
import { systemClock } from "../time/clock.js";
import { type OutputOptions, jsonOption, printHeld, printResult } from "./output.js";

interface NextOptions extends OutputOptions {
  timeZone?: string;
  count: string;
  after: string;
}

export function defineNext(program: Command): void {
  program
    .command("next")
    .description("show a cron line in words, and its next triggers")
    .argument("<cron>", 'the line, in quotes: "0 9 * * MON-FRI"')
    .option("--time-zone <zone>", "an IANA name such as Europe/Berlin, or UTC (no default)")
    .option("--count <n>", "how many triggers to show", "5")
    .option("--after <instant>", "show those strictly after this instant", "now")
    .addOption(jsonOption())
    .showHelpAfterError('Put the line in quotes, as in: duly next "0 9 * * *" --time-zone UTC')
    .action(showNext);
}

async function showNext(cron: string, options: NextOptions): Promise<void> {
  const { previewCadence } = await import("../time/cadences/preview.js");
  const { formatInstant } = await import("../time/instant.js");
  const { readAnchor } = await import("../time/windows/window.js");
  const { formatWallTime } = await import("../time/zone.js");

  const after = readAnchor("after", options.after, systemClock.now());
  if (isHeld(after)) return printHeld(after, options);
  const timeZone = options.timeZone?.trim() ?? "";
  const preview = previewCadence({ cron, timeZone }, after, Number(options.count));
  if (isHeld(preview)) {
    // The message opens with the API's field, which here is a flag.
    const message = preview.message
      .replace(/^timeZone/, "--time-zone")
      .replace(/^count/, "--count");
    return printHeld({ ...preview, message }, options);
  }
  const { inWords, times } = preview;
  const lines = times.map((time) => `${formatInstant(time)}  ${formatWallTime(timeZone, time)}`);
  printResult({ times: times.map(formatInstant), inWords }, options, () =>
    [inWords, ...lines].join("\n"),
  );
}
