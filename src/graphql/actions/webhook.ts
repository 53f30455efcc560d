import type { Header, WebhookTarget } from "../../actions/webhook/target.js";
import { builder } from "../builder.js";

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
    headers: t.field({
      type: [HeaderType],
      nullable: true,
      resolve: ({ headers }, _, { caller }) => (caller.access === "FULL" ? headers : null),
    }),
    secret: t.string({
      nullable: true,
      resolve: ({ secret }, _, { caller }) => (caller.access === "FULL" ? secret : null),
    }),
  }),
});
