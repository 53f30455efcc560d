// The ping action, and the mutation that finishes a deferred attempt.
import type { Ping } from "../../actions/ping/kind.js";
import { builder } from "../builder.js";
import { EventResult } from "../scheduler/refs.js";

export const PingInputType = builder.inputType("PingInput", {
  description: "Another machine starts the job, and reports to `/ping/SECRET`.",
  fields: (t) => ({
    secret: t.string({
      description:
        "16 to 128 letters, digits, hyphens and underscores. Left out, it stays as it was, or is generated.",
    }),
  }),
});

export const PingType = builder.objectRef<Ping>("Ping").implement({
  description: "Another machine starts the job, and reports to `/ping/SECRET`.",
  fields: (t) => ({
    secret: t.exposeString("secret", { nullable: true, description: "Null to a read-only token." }),
  }),
});

builder.mutationField("finishAttempt", (t) =>
  t.field({
    type: EventResult,
    description:
      "Finishes a deferred attempt. Finishing it again changes nothing. Held if it has timed out, was aborted or was followed by another.",
    args: {
      token: t.arg.string({ required: true, description: "From the event that the action got." }),
      output: t.arg({ type: "JSON" }),
      error: t.arg.string({ description: "With this the attempt has failed." }),
    },
    resolve: (_, { token, ...result }, { services, caller }) =>
      services.openAttempts.finish(caller, token, result),
  }),
);
