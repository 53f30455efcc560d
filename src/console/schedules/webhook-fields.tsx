// A webhook in the schedule editor. Its secret and headers go to another origin only when the user says so.
import type { VNode } from "preact";
import { useContext, useRef } from "preact/hooks";
import type { Schedule, WebhookInput } from "../../client/index.js";
import { savedIn } from "../lib/definitions.js";
import { FieldError, lines, text, type Values, wholes } from "../lib/values.js";
import { CheckField, RadioField, TextField } from "../ui/fields.js";
import { FormContext } from "../ui/form.js";

type Webhook = NonNullable<NonNullable<Schedule["definition"]["action"]>["webhook"]>;
type Header = NonNullable<Webhook["headers"]>[number];

const URL_FIELD = "action.webhook.url";
const SECRET = "action.webhook.secret";
const HEADERS = "action.webhook.headers";
const STATUSES = "action.webhook.permanentStatuses";
const DEFERRED = "action.webhook.deferred";
const SECRET_URL = "action.webhook.secretUrl";

export function WebhookFields(): VNode {
  const { values } = useContext(FormContext);
  const secret = savedWebhook(values)?.secret;
  const firstSecret = useRef(secret).current;
  const move = moveOf(values);
  return (
    <>
      <div class="fields">
        <TextField name={URL_FIELD} label="URL" hint="Receives a signed POST for each event." />
        <TextField
          code
          name={SECRET}
          label="Signing secret"
          hint={secret ? "Optional. Replaces the saved one." : "Leave it empty to have one made."}
        />
        <TextField
          code
          lines={2}
          name={HEADERS}
          label="Headers"
          hint="Optional. One to a line, as Name: value."
        />
        <TextField
          name={STATUSES}
          label="Statuses that end the retries"
          hint="Optional. Such as 402, 422."
        />
      </div>
      <CheckField
        name={SECRET_URL}
        label="The address is a secret"
        hint="As Slack’s is. A read-only token then sees only its host."
      />
      <CheckField
        name={DEFERRED}
        label="The receiver may finish later"
        hint="If it answers 202, the attempt stays open until it reports with the event’s token, or times out."
      />
      {secret !== firstSecret && (
        <p class="notice info">
          The new signing secret, for the receiver: <code>{secret}</code>
        </p>
      )}
      {move?.asksSecret && (
        <RadioField
          name={move.secretField}
          label={`The signing secret, for ${move.origin}`}
          options={{ keep: "Keep the secret", replace: "Make a new secret" }}
          hint="Keep it if this is the same receiver. A new one is shown once you save."
        />
      )}
      {move && move.savedLines.length > 0 && (
        <RadioField
          name={move.headersField}
          label={`The saved headers, for ${move.origin}`}
          options={{ keep: "Keep the headers", drop: "Remove the headers" }}
          hint="They may hold credentials that were meant for the old address."
        />
      )}
    </>
  );
}

export function webhookValues(webhook: Webhook | null | undefined): Values {
  return {
    [URL_FIELD]: webhook?.url ?? "",
    [HEADERS]: linesOf(webhook).join("\n"),
    [STATUSES]: webhook?.permanentStatuses?.join(", ") ?? "",
    [DEFERRED]: String(webhook?.deferred ?? false),
    [SECRET_URL]: String(webhook?.secretUrl ?? false),
  };
}

export function webhookInput(values: Values): WebhookInput {
  const move = moveOf(values);
  let secret: string | null | undefined = text(values, SECRET);
  let headers = lines(values, HEADERS);
  if (move?.asksSecret && !keeps(values, move.secretField, "the signing secret")) secret = null;
  if (move?.savedLines.length && !keeps(values, move.headersField, "the saved headers"))
    headers = headers.filter((line) => !move.savedLines.includes(line));
  return {
    url: urlInput(values),
    headers: headers.map(readHeader),
    secret,
    permanentStatuses: wholes(values, STATUSES),
    deferred: values[DEFERRED] === "true",
    secretUrl: values[SECRET_URL] === "true",
  };
}

/** To the API, the origin alone stands for a stored secret URL. Here it means what was typed. */
function urlInput(values: Values): string {
  const url = text(values, URL_FIELD) ?? "";
  const isSecret = values[SECRET_URL] === "true" || savedWebhook(values)?.secretUrl;
  return isSecret && URL.canParse(url) && new URL(url).origin === url ? `${url}/` : url;
}

interface Move {
  origin: string;
  asksSecret: boolean;
  /** The saved headers that are still in the form. */
  savedLines: string[];
  secretField: string;
  headersField: string;
}

/** What there is to ask, if the URL has left the saved origin. */
function moveOf(values: Values): Move | null {
  const saved = savedWebhook(values);
  const url = text(values, URL_FIELD) ?? "";
  if (!saved || !URL.canParse(url)) return null;
  const { origin } = new URL(url);
  if (origin === "null" || origin === new URL(saved.url).origin) return null;
  // An answer holds for one origin, so it is named for it. A dot would make that name a path.
  const suffix = origin.replaceAll(".", " ");
  return {
    origin,
    asksSecret: !text(values, SECRET),
    savedLines: lines(values, HEADERS).filter((line) => linesOf(saved).includes(line)),
    secretField: `secret for ${suffix}`,
    headersField: `headers for ${suffix}`,
  };
}

function keeps(values: Values, field: string, what: string): boolean {
  if (values[field]) return values[field] === "keep";
  throw new FieldError(field, `The URL has another host or port. Choose whether to keep ${what}.`);
}

function savedWebhook(values: Values): Webhook | null | undefined {
  return savedIn<Schedule["definition"]>(values)?.action?.webhook;
}

export function linesOf(webhook: Webhook | null | undefined): string[] {
  return (webhook?.headers ?? []).map(({ name, value }) => `${name}: ${value}`.trim());
}

function readHeader(line: string): Header {
  const colon = line.indexOf(":");
  if (colon < 1)
    throw new FieldError(HEADERS, "Write each header on its own line, as Name: value.");
  return { name: line.slice(0, colon).trim(), value: line.slice(colon + 1).trim() };
}
