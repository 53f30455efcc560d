// Every form of the console: its values, its one request, and where the server's answer is shown.
import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client, Held } from "../../client/index.js";
import {
  errorText,
  mayNeedMending,
  type Message,
  warningsOf,
  withLabels,
} from "../lib/messages.js";
import { currentPage, useLeaveGuard } from "../lib/route.js";
import { type Notice, noticeOf, useSession } from "../lib/session.js";
import { FieldError, isHeld, type Values } from "../lib/values.js";
import { DialogContext } from "./dialog.js";
import { guardAgainstRepeat } from "./input-guards.js";

interface FieldOnScreen {
  label: string;
  options: Record<string, string>;
}

export interface FormState {
  values: Values;
  set: (changes: Values) => void;
  problem: Message | null;
  warnings: Message[];
  /** Each field on screen enters itself here, so that a message can find it. */
  fields: Map<string, FieldOnScreen>;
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
  /** What to say once it is done, worked out from the reply. */
  done: (result: Done) => string | Notice;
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
  const { client, announce, refresh } = useSession();
  const dialog = useContext(DialogContext);
  const form = useRef<HTMLFormElement>(null);
  const fields = useRef(new Map<string, FieldOnScreen>()).current;
  const [values, setValues] = useState(initial);
  const [unedited, setUnedited] = useState(initial);
  const [problem, setProblem] = useState<Message | null>(null);
  const [warned, setWarned] = useState<Exclude<Result, Held> | null>(null);
  const [busy, setBusy] = useState(false);
  const isEdited = Object.keys(values).some((name) => values[name] !== (unedited[name] ?? ""));
  const allowLeaving = useLeaveGuard(isEdited);
  const warnings = warningsOf(warned).map((warning) => locate(warning, fields));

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
      const located = locate(cause, sentFields);
      if (form.current && !isAbandoned()) setProblem(located);
      else {
        const at = [subject, sentFields.get(located.field ?? "")?.label ?? []].flat().join(", ");
        announce({ text: `${at}: ${located.message}`, tone: "bad" });
      }
    }

    function succeed(result: Exclude<Result, Held>): void {
      const texts = warningsOf(result).map((each) => locate(each, sentFields).message);
      if (isAbandoned()) {
        const notice = noticeOf(done(result), texts);
        const text = `${subject}: ${notice.text}`;
        announce({ ...notice, text, stays: true, href: next?.(result) ?? notice.href });
      } else if (warningsOf(result).some(mayNeedMending)) {
        const shown = valuesOf?.(result) ?? values;
        setValues(shown);
        setUnedited(shown);
        setWarned(result);
      } else {
        finish(result);
        announce(noticeOf(done(result), texts));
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
          {noticeOf(done(warned)).text} Read the {warnings.length > 1 ? "warnings" : "warning"}{" "}
          before you go on.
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

/** Moves a message up its path to the nearest field on screen, and gives it the form's labels. */
function locate(message: Message, fields: FormState["fields"]): Message {
  const path = message.field?.split(".") ?? [];
  while (path.length > 0 && !fields.has(path.join("."))) path.pop();
  const field = path.join(".");
  const shown = fields.get(field);
  const labels = Object.fromEntries([...fields].map(([name, { label }]) => [name, label]));
  if (!shown) return { ...message, field: null, message: withLabels(message, labels) };
  // A value for one part of a field, such as one header, would replace the whole field.
  const choices = message.choices.filter(
    (choice) => field === message.field || Object.hasOwn(shown.options, choice),
  );
  return {
    field,
    message: withLabels(message, { [message.field ?? ""]: shown.label, ...labels }),
    choices,
  };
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
  const located = (message: Message): Message => locate(message, form.fields);
  const isNew = ({ field }: Message): boolean => form.warnings.every((old) => old.field !== field);
  const value = {
    ...form,
    problem: form.problem ?? (isHeld(result) ? located(result) : null),
    warnings: [...form.warnings, ...warningsOf(result).map(located).filter(isNew)],
  };
  return <FormContext.Provider value={value}>{children}</FormContext.Provider>;
}
