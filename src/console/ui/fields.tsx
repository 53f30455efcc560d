import type { ComponentChildren, VNode } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { useSession } from "../lib/session.js";
import { fromWallTime, toWallTime, ZONES } from "../lib/time.js";
import { FormContext, type Problem } from "./form.js";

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

export function Field({
  name,
  label,
  hint,
  options,
  choosable = true,
  children,
}: FrameProps): VNode {
  const { values, set, problem } = useContext(FormContext);
  const id = useId();
  const own = problem?.field === name ? problem : null;
  const setOwn = (value: string): void => set({ [name]: value });
  const control = { id, "aria-invalid": own !== null, "aria-describedby": `${id}-about` };
  const choose = (choice: string): void => {
    setOwn(choice);
    document.getElementById(id)?.focus();
  };
  return (
    <div class="field" data-field={name}>
      <label for={id}>{label}</label>
      {children(control, values[name] ?? "", setOwn)}
      <div id={`${id}-about`}>
        {own ? (
          <FieldProblem problem={own} options={options} choose={choosable ? choose : undefined} />
        ) : (
          hint && <p class="hint">{hint}</p>
        )}
      </div>
    </div>
  );
}

interface ProblemProps {
  problem: Problem;
  options?: Record<string, string>;
  choose?: (choice: string) => void;
}

function FieldProblem({ problem, options, choose }: ProblemProps): VNode {
  return (
    <div class="held" role="alert">
      <p>{problem.message}</p>
      {problem.choices.length > 0 && (
        <div class="row">
          {problem.choices.map((choice) =>
            choose ? (
              <button key={choice} type="button" onClick={() => choose(choice)}>
                {options?.[choice] ?? choice}
              </button>
            ) : (
              <code key={choice}>{choice}</code>
            ),
          )}
        </div>
      )}
    </div>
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
  const { values, set, problem } = useContext(FormContext);
  const id = useId();
  const choose = (option: string): void => set({ [name]: option });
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
                checked={values[name] === option}
                aria-describedby={detail && `${id}-${option}`}
                onChange={() => choose(option)}
              />
              {text}
            </label>
            {detail && <div id={`${id}-${option}`}>{detail(option)}</div>}
          </div>
        ))}
      </div>
      {problem?.field === name ? (
        <FieldProblem
          problem={{ ...problem, choices: problem.choices.filter((choice) => choice in options) }}
          options={options}
          choose={choose}
        />
      ) : (
        hint && <p class="hint">{hint}</p>
      )}
    </fieldset>
  );
}
