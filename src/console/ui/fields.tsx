import type { ComponentChildren, VNode } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { SAVED } from "../lib/definitions.js";
import type { Message } from "../lib/messages.js";
import { useSession } from "../lib/session.js";
import { fromWallTime, isSkipped, toWallTime, ZONES } from "../lib/time.js";
import { FormContext } from "./form.js";

interface FieldProps {
  /** The dotted path by which a Held names it. */
  name: string;
  label: string;
  hint?: string;
  /** Another field, whose options may be among the choices of this one's messages. */
  related?: { name: string; options: Record<string, string> };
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
    fields.set(name, { label, options });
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
  related,
  choosable = true,
  children,
}: FrameProps): VNode {
  const field = useField(name, label, options ?? related?.options);
  const form = useContext(FormContext);
  const id = useId();
  const control = { id, "aria-invalid": field.problem !== null, "aria-describedby": `${id}-about` };
  const choose = (choice: string): void => {
    if (related && Object.hasOwn(related.options, choice)) form.set({ [related.name]: choice });
    else field.set(choice);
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
          labels={related?.options}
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
  labels?: Record<string, string>;
  choose?: (choice: string) => void;
}

/** What stands below a field: its Held, or else its warnings, or else its hint. */
function About({
  field: { problem, warnings },
  hint,
  options,
  labels = options,
  choose,
}: AboutProps): VNode {
  const messages = problem ? [problem] : warnings;
  const button = (choice: string): VNode =>
    choose && (!options || Object.hasOwn(options, choice)) ? (
      <button key={choice} type="button" onClick={() => choose(choice)}>
        {labels?.[choice] ?? choice}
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
  const { prefix } = useSession();
  const advice = prefix === null ? hint : `It must start with ${prefix}`;
  return (
    <TextField
      name="name"
      label="Name"
      readOnly={isSaved}
      hint={isSaved ? "A name cannot change." : advice}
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

interface InstantProps extends FieldProps {
  required?: boolean;
  /** In place of the console's. When it changes, the wall time stays and the instant moves. */
  ownZone?: string | undefined;
}

/** The form value that holds an InstantField's wall time, if its zone's clocks skip that time. */
export function skippedTimeOf(name: string): string {
  return `${name} skipped`;
}

/** Typed as wall time in the console's zone. Its value is an instant, exact until it is edited. */
export function InstantField({ required, ownZone, ...field }: InstantProps): VNode {
  const session = useSession();
  const form = useContext(FormContext);
  const zone = ownZone ?? session.zone;
  const [typed, setTyped] = useState({ wall: "", instant: "", zone });
  const value = form.values[field.name] ?? "";
  const wallIn = (shownZone: string): string =>
    value === typed.instant && shownZone === typed.zone
      ? typed.wall
      : value && toWallTime(value, shownZone);
  function type(wall: string): void {
    const instant = fromWallTime(wall, zone) ?? "";
    setTyped({ wall, instant, zone });
    const skipped = isSkipped(wall, zone) ? wall : "";
    form.set({ [field.name]: instant, [skippedTimeOf(field.name)]: skipped });
  }
  const lastOwnZone = useRef(ownZone);
  useLayoutEffect(() => {
    const before = lastOwnZone.current ?? session.zone;
    lastOwnZone.current = ownZone;
    if (value && before !== zone) type(wallIn(before));
  }, [ownZone]);
  return (
    <Field {...field} label={`${field.label} (${zone})`}>
      {(control) => (
        <input
          {...control}
          type="datetime-local"
          step={1}
          max="9999-12-31T00:00"
          required={required}
          value={wallIn(zone)}
          onInput={(event) => type(event.currentTarget.value)}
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

/** Any number of the options. Its value has their keys, with spaces between them. */
export function ChecksField({ name, label, hint, options }: Omit<SelectProps, "blank">): VNode {
  const field = useField(name, label, options);
  const chosen = field.value.split(" ");
  const toggle = (option: string): void =>
    field.set(
      Object.keys(options)
        .filter((each) => chosen.includes(each) !== (each === option))
        .join(" "),
    );
  return (
    <fieldset class="field" data-field={name}>
      <legend>{label}</legend>
      <div class="options">
        {Object.entries(options).map(([option, text]) => (
          <div key={option} class="option">
            <label>
              <input
                type="checkbox"
                checked={chosen.includes(option)}
                onChange={() => toggle(option)}
              />
              {text}
            </label>
          </div>
        ))}
      </div>
      <About field={field} hint={hint} />
    </fieldset>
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
