// A paused or held schedule: why it stands still, and the dialog that resumes it.
import type { VNode } from "preact";
import type { CatchUpMode, Schedule } from "../../client/index.js";
import { ResumePreviewDocument } from "../generated/graphql.js";
import { withLabels } from "../lib/messages.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, text } from "../lib/values.js";
import {
  count,
  MODE_EXPLANATIONS,
  MODES,
  plural,
  RESUME_MODES,
  SKIP_REASONS,
} from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { RadioField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { Await } from "../ui/page.js";
import { HeldNotice, Time } from "../ui/values.js";
import { MarkIcon } from "./timeline-mark.js";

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
  schedule: { state, hold, note, pausedAt, resumesAt, tally },
}: {
  schedule: Schedule;
}): VNode {
  return (
    <>
      {hold && <p>{withLabels(hold)}</p>}
      {note && <p class="note">{note}</p>}
      <p class="muted">
        {pausedAt && (
          <>
            {state === "HELD" ? "Held" : "Paused"} since <Time at={pausedAt} />.{" "}
          </>
        )}
        {resumesAt && (
          <>
            The pause ends on <Time at={resumesAt} />.{" "}
          </>
        )}
        {tally.undecided > 0
          ? `${plural(tally.undecided, "trigger")} undecided.`
          : "Nothing missed so far."}
      </p>
    </>
  );
}

export function ResumeButton({
  schedule,
  primary,
}: {
  schedule: Schedule;
  primary?: boolean;
}): VNode {
  const {
    name,
    definition: { catchUp },
    tally,
  } = schedule;
  return (
    <DialogButton wide primary={primary} label="Resume…" title={`Resume ${name}`}>
      <Form
        label="Resume"
        initial={catchUp === "ASK" ? {} : { mode: catchUp }}
        submit={(values, client) => {
          const mode = text<CatchUpMode>(values, "mode");
          if (!mode) throw new FieldError("mode", "Choose what becomes of the missed triggers.");
          return client.resumeSchedule({ name, mode });
        }}
        done={({ replayed, skipped, waiting }) =>
          `Resumed: ${count(replayed)} replayed, ${count(skipped)} skipped.${waiting > 0 ? ` ${plural(waiting, "waiting event")} may start too.` : ""}`
        }
      >
        <p>
          {tally.undecided > 0
            ? `It has missed ${plural(tally.undecided, "trigger")}.`
            : "It has missed nothing."}{" "}
          Nothing runs until you resume.
        </p>
        <RadioField
          name="mode"
          label="What each mode would do"
          hint={`The schedule’s own mode is “${MODES[catchUp]}”. Your choice holds for this resume only.`}
          options={RESUME_MODES}
          detail={(mode) => <ModePreview name={name} mode={mode as CatchUpMode} />}
        />
      </Form>
    </DialogButton>
  );
}

function ModePreview({ name, mode }: { name: string; mode: CatchUpMode }): VNode {
  const query = useQuery(
    (client) => client.request(ResumePreviewDocument, { name, mode }),
    [name, mode],
  );
  return (
    <div class="mode-preview">
      <p class="hint">{MODE_EXPLANATIONS[mode]}</p>
      <Await query={query}>
        {({ previewResume: plan }) => {
          if (plan.__typename === "Held") return <HeldNotice held={plan} />;
          const more = plan.replayed + plan.skipped - plan.triggers.nodes.length;
          const moreRun =
            plan.replayed - plan.triggers.nodes.filter((trigger) => !trigger.skipReason).length;
          return (
            <>
              <p class="figures">
                <strong>{count(plan.replayed)}</strong> run, <strong>{count(plan.skipped)}</strong>{" "}
                skipped
              </p>
              {plan.waiting > 0 && (
                <p>
                  <strong>and {plural(plan.waiting, "waiting event")}</strong>
                </p>
              )}
              <ul>
                {plan.triggers.nodes.map(({ scheduled, outcome, skipReason }) => (
                  <li key={scheduled}>
                    <MarkIcon outcome={outcome} /> <Time at={scheduled} />
                    <span class="muted">{skipReason ? SKIP_REASONS[skipReason] : "runs"}</span>
                  </li>
                ))}
                {more > 0 && (
                  <li class="muted">
                    and {count(more)} more, {count(moreRun)} to run
                  </li>
                )}
              </ul>
              <p class="hint">
                {plan.next ? (
                  <>
                    Next trigger: <Time at={plan.next} weekday />
                  </>
                ) : (
                  "No trigger is left."
                )}
              </p>
            </>
          );
        }}
      </Await>
    </div>
  );
}
