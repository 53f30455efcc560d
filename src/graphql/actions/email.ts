import type { Email } from "../../actions/email/kind.js";
import { builder } from "../builder.js";

const DESCRIPTION =
  "Sends the schedule's report through the server's DULY_SMTP. It needs a `snapshotFilter`, and a token with no prefix.";
const TO = "From 1 to 50 addresses, such as anna@example.com. Each sees the others.";

export const EmailInputType = builder.inputType("EmailInput", {
  description: DESCRIPTION,
  fields: (t) => ({ to: t.stringList({ required: true, description: TO }) }),
});

export const EmailType = builder.objectRef<Email>("Email").implement({
  description: DESCRIPTION,
  fields: (t) => ({ to: t.exposeStringList("to", { description: TO }) }),
});
