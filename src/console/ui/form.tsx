// Every form of the console: its values, its one request, and where the server's answer is shown.
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client, Held } from "../../client/index.js";
import { errorText, type Labels, type Message, reword, warningsOf } from "../lib/messages.js";
import { currentPage, useLeaveGuard } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { FieldError, isHeld, type Values } from "../lib/values.js";
import { DialogContext } from "./dialog.js";
import { guardAgainstRepeat } from "./input-guards.js";

export interface FormState {
  values: Values;
  set: (changes: Values) => void;
  problem: Message | null;
  warnings: Message[];
  /** Each field on screen enters its label here, and those of its options. */
  fields: Map<string, Labels>;
}

export const FormContext = createContext<FormState>({
  values: {},
  set: () => {},
  problem: null,
  warnings: [],
  fields: new Map(),
});

interface FormProps<Result, Done = Exclude<Result, Held>> {
  initial?: Values;
  submit: (values: Values, client: Client) => Promise<Result>;
  /** What to say once it is done. */
  done: (result: Done) => string;
  /** The address to go to then. */
  next?: (result: Done) => string;
  /** The values to show when warnings keep the form open. By default, those that were sent. */
  valuesOf?: (result: Done) => Values;
  label: string;
  danger?: boolean;
  cancelHref?: string;
  children: ComponentChildren;
}

/**
 * A Held goes to the field that it names, or above the buttons when the form has no such field. So do
 * a result's `warnings`, and the form stays open to show them. Once the user has closed or left the
 * form, its outcome is only a notice.
 */
export function Form<Result>(props: FormProps<Result>): VNode {
  const { initial = {}, submit, done, next, valuesOf, label, danger, cancelHref } = props;
  const { client, announce, refresh, zone } = useSession();
  const dialog = useContext(DialogContext);
  const form = useRef<HTMLFormElement>(null);
  const fields = useRef(new Map<string, Labels>()).current;
  const [values, setValues] = useState(initial);
  const [unedited, setUnedited] = useState(initial);
  const [problem, setProblem] = useState<Message | null>(null);
  const [warned, setWarned] = useState<Exclude<Result, Held> | null>(null);
  const [busy, setBusy] = useState(false);
  const isEdited = Object.keys(values).some((name) => values[name] !== (unedited[name] ?? ""));
  const allowLeaving = useLeaveGuard(isEdited);
  const warnings = warningsOf(warned).map((warning) => locate(warning, fields, zone));

  function set(changes: Values): void {
    setValues((old) => ({ ...old, ...changes }));
    setProblem(null);
  }

  function finish(result: Exclude<Result, Held>): void {
    allowLeaving();
    dialog?.close();
    if (next) location.hash = next(result);
  }

  async function send(): Promise<void> {
    if (busy) return;
    const page = currentPage();
    const subject = dialog?.title ?? label;
    // A field leaves `fields` with its form, and a notice may need its label after that.
    const sentFields = new Map(fields);
    const allowRepeat = guardAgainstRepeat();
    const isAbandoned = (): boolean => dialog?.isClosed() === true || currentPage() !== page;

    function fail(cause: Message): void {
      allowRepeat();
      const located = locate(cause, sentFields, zone);
      if (form.current && !isAbandoned()) setProblem(located);
      else announce({ text: `${subject}: ${located.message}`, tone: "bad" });
    }

    function succeed(result: Exclude<Result, Held>): void {
      const texts = warningsOf(result).map((each) => locate(each, sentFields, zone).message);
      if (isAbandoned()) {
        const text = [`${subject}:`, done(result), ...texts].join(" ");
        const tone = texts.length > 0 ? "warn" : "good";
        announce({ text, tone, stays: true, href: next?.(result) });
      } else if (texts.length > 0) {
        const shown = valuesOf?.(result) ?? values;
        setValues(shown);
        setUnedited(shown);
        setWarned(result);
      } else {
        finish(result);
        announce({ text: done(result) });
      }
    }

    setBusy(true);
    setProblem(null);
    setWarned(null);
    try {
      const result = await submit(values, client);
      if (isHeld(result)) fail(result);
      else succeed(result as Exclude<Result, Held>);
    } catch (error) {
      if (error instanceof FieldError) fail(error.asHeld());
      else fail({ field: null, message: errorText(error, "change"), choices: [] });
    }
    setBusy(false);
    refresh();
  }

  useLayoutEffect(() => reveal(form.current, problem ? [problem] : []), [problem]);
  useLayoutEffect(() => reveal(form.current, warnings), [warned]);

  return (
    <form
      ref={form}
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        void send();
      }}
    >
      <FormContext.Provider value={{ values, set, problem, warnings, fields }}>
        {props.children}
      </FormContext.Provider>
      {[...(problem ? [problem] : []), ...warnings]
        .filter(({ field }) => field === null)
        .map(({ message, choices }) => (
          <p key={message} class="notice warn" role="alert">
            {message}
            {choices.length > 0 && ` Choices: ${choices.join(", ")}.`}
          </p>
        ))}
      {warned && !isEdited && (
        <p class="notice good row outcome" role="status">
          {done(warned)} Read the {warnings.length > 1 ? "warnings" : "warning"} before you go on.
          <button type="button" class="primary" onClick={() => finish(warned)}>
            Continue
          </button>
        </p>
      )}
      <div class="form-buttons">
        {dialog && (
          <button type="button" onClick={dialog.close}>
            Close
          </button>
        )}
        {cancelHref && (
          <a class="button" href={cancelHref}>
            Cancel
          </a>
        )}
        <button type="submit" class={danger ? "danger" : "primary"} aria-disabled={busy}>
          {busy ? "Working…" : label}
        </button>
      </div>
    </form>
  );
}

/** Moves a message up its path to the nearest field on screen, and puts it in the form's words. */
function locate(message: Message, fields: FormState["fields"], zone: string): Message {
  const path = message.field?.split(".") ?? [];
  while (path.length > 0 && !fields.has(path.join("."))) path.pop();
  const field = path.join(".") || null;
  const labels = new Map([...fields.values()].flatMap((each) => [...each]));
  const isOwn = field === message.field;
  // A part of a field, such as one header of several, goes by that field's label.
  if (message.field && field && !isOwn) labels.set(message.field, labels.get(field) ?? field);
  // A value for one part would replace the whole field, so only its options stay as choices.
  const choices = message.choices.filter(
    (choice) => isOwn || !field || fields.get(field)?.has(choice),
  );
  return { field, message: reword(message, zone, labels), choices };
}

/** Unfolds each message's field, and goes to the first. */
function reveal(form: HTMLFormElement | null, messages: Message[]): void {
  const fields = messages.flatMap(
    ({ field }) => (field && form?.querySelector(`[data-field="${CSS.escape(field)}"]`)) || [],
  );
  for (const field of fields) field.closest("details")?.setAttribute("open", "");
  fields[0]?.querySelector<HTMLElement>("input, select, textarea")?.focus({ preventScroll: true });
  fields[0]?.scrollIntoView({ block: "center" });
}

interface PreviewProps {
  /** The answer to a preview of these fields: a Held, or a result that may have warnings. */
  result: unknown;
  children: ComponentChildren;
}

/** Shows what a preview says at its field while the user types. What saving said goes first. */
export function WithPreview({ result, children }: PreviewProps): VNode {
  const form = useContext(FormContext);
  const { zone } = useSession();
  const located = (message: Message): Message => locate(message, form.fields, zone);
  const isNew = ({ field }: Message): boolean => form.warnings.every((old) => old.field !== field);
  const value = {
    ...form,
    problem: form.problem ?? (isHeld(result) ? located(result) : null),
    warnings: [...form.warnings, ...warningsOf(result).map(located).filter(isNew)],
  };
  return <FormContext.Provider value={value}>{children}</FormContext.Provider>;
}
