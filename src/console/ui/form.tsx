import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client, Held } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { asError } from "../lib/use-query.js";
import { FieldError, isHeld, type Values } from "../lib/values.js";
import { CloseDialog } from "./dialog.js";

export type Problem = Pick<Held, "field" | "message" | "choices">;

export interface FormState {
  values: Values;
  set: (changes: Values) => void;
  problem: Problem | null;
}

export const FormContext = createContext<FormState>({ values: {}, set: () => {}, problem: null });

interface FormProps<Result> {
  initial?: Values;
  submit: (values: Values, client: Client) => Promise<Result>;
  /** What to say once it is done. It may also leave the page. */
  done: (result: Exclude<Result, Held>) => string;
  label: string;
  danger?: boolean;
  cancelHref?: string;
  children: ComponentChildren;
}

/** A Held goes to the field that it names, or above the buttons when the form has no such field. */
export function Form<Result>({
  initial = {},
  submit,
  done,
  label,
  danger,
  cancelHref,
  children,
}: FormProps<Result>): VNode {
  const { client, announce, refresh } = useSession();
  const close = useContext(CloseDialog);
  const form = useRef<HTMLFormElement>(null);
  const [values, setValues] = useState(initial);
  const [problem, setProblem] = useState<Problem | null>(null);
  const [busy, setBusy] = useState(false);

  function set(changes: Values): void {
    setValues((old) => ({ ...old, ...changes }));
    setProblem(null);
  }

  async function send(): Promise<void> {
    if (busy) return;
    setBusy(true);
    try {
      const result = await submit(values, client);
      if (isHeld(result)) setProblem(place(result, form.current));
      else {
        close?.();
        announce(done(result as Exclude<Result, Held>));
        refresh();
      }
    } catch (error) {
      const field = error instanceof FieldError ? error.field : null;
      setProblem(place({ field, message: asError(error).message, choices: [] }, form.current));
    }
    setBusy(false);
  }

  useLayoutEffect(() => {
    const field = problem?.field ? findField(form.current, problem.field) : null;
    field?.closest("details")?.setAttribute("open", "");
    field?.querySelector<HTMLElement>("input, select, textarea")?.focus({ preventScroll: true });
    field?.scrollIntoView({ block: "center" });
  }, [problem]);

  return (
    <form
      ref={form}
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        void send();
      }}
    >
      <FormContext.Provider value={{ values, set, problem }}>{children}</FormContext.Provider>
      {problem?.field === null && (
        <p class="notice warn" role="alert">
          {problem.message}
          {problem.choices.length > 0 && ` Choices: ${problem.choices.join(", ")}.`}
        </p>
      )}
      <div class="form-buttons">
        {close && (
          <button type="button" onClick={close}>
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

function findField(form: HTMLFormElement | null, name: string): Element | null {
  return form?.querySelector(`[data-field="${CSS.escape(name)}"]`) ?? null;
}

/** Moves a problem up its path to the nearest field that the form shows. */
function place(problem: Problem, form: HTMLFormElement | null): Problem {
  const path = problem.field?.split(".") ?? [];
  while (path.length > 0 && !findField(form, path.join("."))) path.pop();
  return { ...problem, field: path.join(".") || null };
}

/** Shows a preview's Held at its field while the user types. A Held from saving goes first. */
export function WithPreview({
  held,
  children,
}: {
  held: Problem | null;
  children: ComponentChildren;
}): VNode {
  const form = useContext(FormContext);
  const value = { ...form, problem: form.problem ?? held };
  return <FormContext.Provider value={value}>{children}</FormContext.Provider>;
}
