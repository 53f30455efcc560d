import type { ComponentChildren, VNode } from "preact";
import { useContext, useId, useLayoutEffect, useState } from "preact/hooks";
import { SAVED } from "../lib/definitions.js";
import type { Message } from "../lib/messages.js";
import { useSession } from "../lib/session.js";
import { fromWallTime, toWallTime, ZONES } from "../lib/time.js";
import { FormContext } from "./form.js";

interface FieldProps {
  /** The dotted path by which a Held names it. */
  name: string;
  label: string;
  hint?: string;
}

interface Control {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

interface FrameProps extends FieldProps {
  options?: Record<string, string>;
  /** False where a Held's choices are not values of this control. */
  choosable?: boolean;
  children: (control: Control, value: string, set: (value: string) => void) => ComponentChildren;
}

interface FieldState {
  value: string;
  set: (value: string) => void;
  problem: Message | null;
  warnings: Message[];
}

/** One field's part of its form. It also tells the form its labels, for the server's messages. */
function useField(name: string, label: string, options: Record<string, string> = {}): FieldState {
  const { values, set, problem, warnings, fields } = useContext(FormContext);
  useLayoutEffect(() => {
    const enumValues = Object.entries(options).filter(([value]) => /^[A-Z_]+$/.test(value));
    fields.set(name, new Map([[name, label], ...enumValues]));
    return () => void fields.delete(name);
  }, [name, label]);
  return {
    value: values[name] ?? "",
    set: (value) => set({ [name]: value }),
    problem: problem?.field === name ? problem : null,
    warnings: warnings.filter((warning) => warning.field === name),
  };
}

export function Field({
  name,
  label,
  hint,
  options,
  choosable = true,
  children,
}: FrameProps): VNode {
  const field = useField(name, label, options);
  const id = useId();
  const control = { id, "aria-invalid": field.problem !== null, "aria-describedby": `${id}-about` };
  const choose = (choice: string): void => {
    field.set(choice);
    document.getElementById(id)?.focus();
  };
  return (
    <div class="field" data-field={name}>
      <label for={id}>{label}</label>
      {children(control, field.value, field.set)}
      <div id={`${id}-about`} class="about">
        <About
          field={field}
          hint={hint}
          options={options}
          choose={choosable ? choose : undefined}
        />
      </div>
    </div>
  );
}

interface AboutProps {
  field: FieldState;
  hint?: string;
  options?: Record<string, string>;
  choose?: (choice: string) => void;
}

/** What stands below a field: its Held, or else its warnings, or else its hint. */
function About({ field: { problem, warnings }, hint, options, choose }: AboutProps): VNode {
  const messages = problem ? [problem] : warnings;
  const button = (choice: string): VNode =>
    choose && (!options || Object.hasOwn(options, choice)) ? (
      <button key={choice} type="button" onClick={() => choose(choice)}>
        {options?.[choice] ?? choice}
      </button>
    ) : (
      <code key={choice}>{choice}</code>
    );
  return (
    <>
      {messages.length === 0 && hint && <p class="hint">{hint}</p>}
      {messages.map(({ message, choices }) => (
        <div key={message} class={problem ? "held" : "warning"} role={problem ? "alert" : "status"}>
          <p>
            {!problem && <strong>Warning: </strong>}
            {message}
          </p>
          {choices.length > 0 && <div class="row">{choices.map(button)}</div>}
        </div>
      ))}
    </>
  );
}

interface TextProps extends FieldProps {
  placeholder?: string;
  suggestions?: readonly string[];
  code?: boolean;
  readOnly?: boolean;
  lines?: number;
}

export function TextField({
  placeholder,
  suggestions,
  code,
  readOnly,
  lines,
  ...field
}: TextProps): VNode {
  const shared = { placeholder, readOnly, class: code ? "code" : undefined, spellcheck: false };
  return (
    <Field {...field}>
      {(control, value, set) =>
        lines ? (
          <textarea
            {...control}
            {...shared}
            rows={lines}
            value={value}
            onInput={(event) => set(event.currentTarget.value)}
          />
        ) : (
          <>
            <input
              {...control}
              {...shared}
              autocomplete="off"
              autocapitalize="off"
              list={`${control.id}-list`}
              value={value}
              onInput={(event) => set(event.currentTarget.value)}
            />
            <datalist id={`${control.id}-list`}>
              {suggestions?.map((suggestion) => (
                <option key={suggestion} value={suggestion} />
              ))}
            </datalist>
          </>
        )
      }
    </Field>
  );
}

/** The name of a definition, which is fixed once it is saved. */
export function NameField({ hint }: { hint?: string }): VNode {
  const isSaved = SAVED in useContext(FormContext).values;
  return (
    <TextField
      name="name"
      label="Name"
      readOnly={isSaved}
      hint={isSaved ? "A name cannot change." : hint}
    />
  );
}

export function ZoneField(field: Omit<FieldProps, "label">): VNode {
  return <TextField {...field} label="Time zone" suggestions={ZONES} />;
}

interface SelectProps extends FieldProps {
  options: Record<string, string>;
  /** The text for no choice. Without it, one must be made. */
  blank?: string;
}

export function SelectField({ blank, ...field }: SelectProps): VNode {
  return (
    <Field {...field}>
      {(control, value, set) => (
        <select {...control} value={value} onChange={(event) => set(event.currentTarget.value)}>
          {blank && <option value="">{blank}</option>}
          {Object.entries(field.options).map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
          {value && !Object.hasOwn(field.options, value) && <option value={value}>{value}</option>}
        </select>
      )}
    </Field>
  );
}

/** Typed as wall time in the console's zone. Its value is an instant, exact until it is edited. */
export function InstantField({ required, ...field }: FieldProps & { required?: boolean }): VNode {
  const { zone } = useSession();
  const [typed, setTyped] = useState({ wall: "", instant: "", zone });
  return (
    <Field {...field} label={`${field.label} (${zone})`}>
      {(control, value, set) => (
        <input
          {...control}
          type="datetime-local"
          step={1}
          max="9999-12-31T00:00"
          required={required}
          value={
            value === typed.instant && zone === typed.zone
              ? typed.wall
              : value && toWallTime(value, zone)
          }
          onInput={({ currentTarget: { value: wall } }) => {
            const instant = fromWallTime(wall, zone) ?? "";
            setTyped({ wall, instant, zone });
            set(instant);
          }}
        />
      )}
    </Field>
  );
}

export function CheckField({ hint, ...field }: FieldProps): VNode {
  return (
    <div class="check">
      <Field {...field} hint={hint} choosable={false}>
        {(control, value, set) => (
          <input
            {...control}
            type="checkbox"
            checked={value === "true"}
            onChange={(event) => set(String(event.currentTarget.checked))}
          />
        )}
      </Field>
    </div>
  );
}

interface RadioProps extends FieldProps {
  options: Record<string, string>;
  /** Shows each option as a card, with this below its name. */
  detail?: (option: string) => ComponentChildren;
}

export function RadioField({ name, label, hint, options, detail }: RadioProps): VNode {
  const field = useField(name, label, options);
  const id = useId();
  return (
    <fieldset class="field" data-field={name}>
      <legend>{label}</legend>
      <div class={detail ? "option-cards" : "options"}>
        {Object.entries(options).map(([option, text]) => (
          <div key={option} class="option">
            <label>
              <input
                type="radio"
                name={id}
                checked={field.value === option}
                aria-describedby={detail && `${id}-${option}`}
                onChange={() => field.set(option)}
              />
              {text}
            </label>
            {detail && <div id={`${id}-${option}`}>{detail(option)}</div>}
          </div>
        ))}
      </div>
      <About field={field} hint={hint} options={options} choose={field.set} />
    </fieldset>
  );
}
