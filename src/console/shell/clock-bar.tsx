import type { VNode } from "preact";
import { useSession } from "../lib/session.js";
import { DAY, HOUR, iso, MINUTE, timeText } from "../lib/time.js";
import { ActionButton } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, InstantField } from "../ui/fields.js";
import { Form } from "../ui/form.js";

const STEPS = { "+10m": 10 * MINUTE, "+1h": HOUR, "+1d": DAY };

export function ClockBar(): VNode {
  const { now, zone, prefix } = useSession();
  const moved = (clock: { now: string }): string =>
    `The clock stands at ${timeText(clock.now, zone)}.`;
  return (
    <div class="banner row">
      <span>
        Manual clock, standing at <strong>{timeText(now, zone)}</strong>
      </span>
      {prefix === null && (
        <span class="row">
          {Object.entries(STEPS).map(([label, step]) => (
            <ActionButton
              key={label}
              repeatable
              run={async (client) =>
                client.advanceClock({ to: iso(Date.parse((await client.clock()).now) + step) })
              }
              done={moved}
            >
              {label}
            </ActionButton>
          ))}
          <DialogButton label="Advance…" title="Advance the clock">
            <Form
              initial={{ to: iso(now + HOUR) }}
              label="Advance"
              submit={({ to = "", outage }, client) =>
                client.advanceClock({ to, outage: outage === "true" })
              }
              done={moved}
            >
              <InstantField
                name="to"
                label="To"
                required
                hint="Everything due on the way runs, in order."
              />
              <CheckField name="outage" label="Jump there, as if the server had been down" />
            </Form>
          </DialogButton>
        </span>
      )}
    </div>
  );
}
