import type { VNode } from "preact";
import type { Schedule } from "../../client/index.js";
import { href } from "../lib/route.js";
import { plural } from "../lib/words.js";
import { Time } from "../ui/values.js";
import { ResumeButton } from "./resume-dialog.js";

export function StoppedSchedule({ schedule }: { schedule: Schedule }): VNode {
  return (
    <div class="stopped">
      <div>
        <a href={href(["schedules", schedule.name])}>{schedule.name}</a>
        <WhyStopped schedule={schedule} />
      </div>
      <ResumeButton schedule={schedule} />
    </div>
  );
}

export function WhyStopped({
  schedule: { state, hold, note, pausedAt, tally },
}: {
  schedule: Schedule;
}): VNode {
  return (
    <>
      {hold && <p>{hold.message}</p>}
      {note && <p class="note">{note}</p>}
      <p class="muted">
        {pausedAt && (
          <>
            {state === "HELD" ? "Held" : "Paused"} since <Time at={pausedAt} />.{" "}
          </>
        )}
        {tally.undecided > 0
          ? `${plural(tally.undecided, "trigger")} undecided.`
          : "Nothing missed so far."}
      </p>
    </>
  );
}
