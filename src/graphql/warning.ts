import type { Warning } from "../base/warning.js";
import { builder } from "./builder.js";

export const WarningType = builder.objectRef<Warning>("Warning").implement({
  description: "The request took effect as written, but this is often a mistake.",
  fields: (t) => ({
    code: t.exposeString("code", {
      description:
        "Stable text, such as SECRET_REPLACED. Not an enum, so that a later release can add one.",
    }),
    field: t.exposeString("field", {
      nullable: true,
      description: "The input that it is about, as a dotted path without the leading `input.`.",
    }),
    message: t.exposeString("message", { description: "What happened, and what to do instead." }),
    choices: t.exposeStringList("choices", {
      description: "Values that were probably meant, where there are few.",
    }),
  }),
});
