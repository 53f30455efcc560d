import type { Header, WebhookTarget } from "../../actions/webhook/target.js";
import { builder } from "../builder.js";

const MEANING = {
  deferred: "A 202 leaves the attempt open, until the event's `token` finishes it.",
  permanentStatuses: "Statuses from 300 to 599 that fail the event with no retry.",
  secretUrl: "The URL's path or query is a secret, so a read-only token sees only its origin.",
};

const HeaderInputType = builder.inputType("HeaderInput", {
  description: "An HTTP header to send with each delivery.",
  fields: (t) => ({ name: t.string({ required: true }), value: t.string({ required: true }) }),
});

export const WebhookInputType = builder.inputType("WebhookInput", {
  description:
    "Left out on a later save to the same origin, `headers` and `secret` stay as they were.",
  fields: (t) => ({
    url: t.string({ required: true }),
    headers: t.field({ type: [HeaderInputType] }),
    secret: t.string({
      description: "A Standard Webhooks secret, `whsec_…`. Generated where none is given.",
    }),
    permanentStatuses: t.intList({ description: MEANING.permanentStatuses }),
    deferred: t.boolean({ description: MEANING.deferred }),
    secretUrl: t.boolean({
      description: `${MEANING.secretUrl} That origin alone, as \`url\`, keeps the stored URL. Left out of a later save, it stays as it was.`,
    }),
  }),
});

const HeaderType = builder.objectRef<Header>("Header").implement({
  description: "An HTTP header that is sent with each delivery.",
  fields: (t) => ({ name: t.exposeString("name"), value: t.exposeString("value") }),
});

export const WebhookType = builder.objectRef<WebhookTarget>("Webhook").implement({
  description: "`headers` and `secret` are null to a read-only token.",
  fields: (t) => ({
    url: t.exposeString("url"),
    permanentStatuses: t.intList({
      description: MEANING.permanentStatuses,
      resolve: ({ permanentStatuses = [] }) => permanentStatuses,
    }),
    secretUrl: t.boolean({
      description: MEANING.secretUrl,
      resolve: ({ secretUrl }) => secretUrl ?? false,
    }),
    deferred: t.exposeBoolean("deferred", { nullable: true, description: MEANING.deferred }),
    headers: t.expose("headers", { type: [HeaderType], nullable: true }),
    secret: t.exposeString("secret", { nullable: true }),
  }),
});
