import { builder } from "./builder.js";

const AccessType = builder.enumType("Access", {
  description: "READ_ONLY runs no mutation and sees no webhook secret or header.",
  values: ["FULL", "READ_ONLY"] as const,
});

builder.queryField("access", (t) =>
  t.field({
    type: AccessType,
    description: "What this request's token allows.",
    resolve: (_, __, context) => context.caller.access,
  }),
);
