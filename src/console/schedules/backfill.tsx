import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { DAY, iso } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, isHeld, type Values } from "../lib/values.js";
import { count, plural } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, InstantField } from "../ui/fields.js";
import { Form, FormContext, WithPreview } from "../ui/form.js";
import { Await } from "../ui/page.js";
import { stoppedNotice, withStopped } from "./stopped-notice.js";

type Result = Awaited<ReturnType<Client["previewBackfill"]>>;

export function BackfillButton({ name, stopped }: { name: string; stopped: boolean }): VNode {
  const { now } = useSession();
  return (
    <DialogButton label="Backfill…" title={`Backfill ${name}`}>
      <Form
        label="Backfill"
        initial={{ from: iso(now - DAY), to: iso(now) }}
        submit={async (values, client) =>
          withStopped(client, name, await backfill(name, values, client))
        }
        done={(result) => {
          const text = `Made ${plural(result.created, "event")}; ${count(result.existing)} existed already.`;
          return result.created > 0 ? stoppedNotice(text, result) : text;
        }}
      >
        <p>
          Each past trigger in the range that has no event gets one
          {stopped ? ". They wait until the schedule is resumed." : ", and runs."}
        </p>
        <Range name={name} />
      </Form>
    </DialogButton>
  );
}

/** The box to tick, if periods may run twice. A tick holds for these counts, so it is named for them. */
function consentField(plan: Result): string | null {
  if (isHeld(plan) || plan.created === 0) return null;
  if (plan.warnings.every(({ code }) => code !== "OTHER_CADENCE")) return null;
  return `${plan.created} beside ${plan.underOtherCadence}`;
}

async function backfill(name: string, values: Values, client: Client): Promise<Result> {
  const range = { name, from: values.from ?? "", to: values.to ?? "" };
  const consent = consentField(await client.previewBackfill(range));
  if (consent && values[consent] !== "true")
    throw new FieldError(consent, "Tick the box to go ahead, or choose another range.");
  const result = await client.backfillSchedule({ ...range, allowRepeats: consent !== null });
  return consent && !isHeld(result) ? { ...result, warnings: [] } : result;
}

function Range({ name }: { name: string }): VNode {
  const { from, to } = useContext(FormContext).values;
  const query = useQuery(
    async (client) => (from && to ? client.previewBackfill({ name, from, to }) : null),
    [name, from, to],
    "typed",
  );
  const plan = query.stale ? null : query.data;
  const consent = plan && consentField(plan);
  return (
    <>
      <WithPreview result={isHeld(plan) ? plan : null}>
        <InstantField name="from" label="From" required />
        <InstantField
          name="to"
          label="Until"
          required
          hint="A trigger at this very moment is left out."
        />
      </WithPreview>
      <div class="form" aria-live="polite">
        <Await query={query}>
          {() =>
            plan?.__typename === "Backfill" && (
              <>
                <p class="figures">
                  <strong>{count(plan.created)}</strong> to run, {count(plan.existing)} with an
                  event already
                </p>
                {consent && (
                  <>
                    <p class="notice warn">
                      The range{" "}
                      {plan.underOtherCadence > 0
                        ? `has ${plural(plan.underOtherCadence, "event")}`
                        : "is next to an event"}{" "}
                      from an earlier cadence, so the same periods may be worked a second time.
                    </p>
                    <CheckField name={consent} label="Backfill all the same" />
                  </>
                )}
              </>
            )
          }
        </Await>
      </div>
    </>
  );
}
