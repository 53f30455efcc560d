// Bars or points at even steps, on an axis that includes zero. The same figures fold out as a table.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useWidth } from "../lib/use-width.js";
import { count } from "../lib/words.js";
import { Table } from "./table.js";

export interface Step {
  label: string;
  /** One for each series. Null leaves a gap. */
  values: (number | null)[];
  /** What is wrong with this step, such as "Failed". It is drawn in red, under a triangle. */
  flag?: string | undefined;
  href?: string;
  /** The height of the dashed line at this step. */
  limit?: number;
}

interface ChartProps {
  label: string;
  kind: "bars" | "points";
  /** What a step is, such as "Period". */
  stepTitle: string;
  /** The names of one or two series. */
  series: string[];
  steps: Step[];
  /** What the steps' limits are, such as "Allowance". */
  limitTitle?: string;
  format?: (value: number) => string;
}

const HEIGHT = 180;
const TOP = 20;
const BOTTOM = HEIGHT - 24;
const LETTER_WIDTH = 6.8;
const WIDEST_BAR = 36;

export function Chart(props: ChartProps): VNode {
  const { label, kind, series, steps, format = count } = props;
  const [frame, width] = useWidth();
  const all = steps
    .flatMap(({ values, limit = 0 }) => [...values, limit])
    .filter((value) => value !== null);
  const low = Math.min(0, ...all);
  const high = Math.max(0, ...all);
  const y = (value: number): number =>
    BOTTOM - ((value - low) / (high - low || 1)) * (BOTTOM - TOP);
  // Zero gives way where its label would run into another.
  const levels = [...new Set([high, low, 0])].filter(
    (level) => level === high || level === low || Math.min(y(0) - TOP, BOTTOM - y(0)) > 14,
  );
  const left = Math.max(...levels.map((level) => format(level).length)) * LETTER_WIDTH + 14;
  const slot = (width - left) / steps.length;
  const x = (index: number): number => left + (index + 0.5) * slot;
  const bar = Math.min(WIDEST_BAR, (slot * 0.8) / series.length);
  const labelWidth = Math.max(...steps.map((step) => step.label.length)) * LETTER_WIDTH;
  const labelEvery = Math.ceil((labelWidth + 12) / slot);
  const hasRoom = (index: number): boolean =>
    x(index) - labelWidth / 2 >= 0 && x(index) + labelWidth / 2 <= width;
  const firstLabel = steps.findIndex((_, index) => hasRoom(index));

  const mark = (value: number, index: number, place: number): VNode =>
    kind === "points" ? (
      <circle class={`series-${place}`} cx={x(index)} cy={y(value)} r={4} />
    ) : (
      <rect
        class={`series-${place}`}
        x={x(index) + (place - series.length / 2) * bar}
        y={Math.min(y(value), y(0) - 1)}
        width={bar * 0.92}
        height={Math.max(1, Math.abs(y(value) - y(0)))}
      />
    );
  const limitPath = steps
    .flatMap(({ limit }, index) =>
      limit === undefined ? [] : `${x(index) - slot / 2} ${y(limit)}h${slot}`,
    )
    .join("L");
  const tooltip = ({ label: step, values, flag }: Step): string =>
    [
      step,
      flag ?? [],
      values.flatMap((value, at) => (value === null ? [] : `${series[at]}: ${format(value)}`)),
    ]
      .flat()
      .join("\n");

  return (
    <div ref={frame} class="chart">
      <svg width={width} height={HEIGHT} role="img" aria-label={`${label}. A table follows.`}>
        {levels.map((level) => (
          <g key={level}>
            <line class="level" x1={left} x2={width} y1={y(level)} y2={y(level)} />
            <text x={left - 6} y={y(level) + 4} text-anchor="end">
              {format(level)}
            </text>
          </g>
        ))}
        {steps.map((step, index) => (
          <g
            key={index}
            class={`step${step.flag ? " flagged" : ""}${step.href ? " opens" : ""}`}
            onClick={() => step.href && location.assign(step.href)}
          >
            <title>{tooltip(step)}</title>
            <rect class="target" x={x(index) - slot / 2} width={slot} height={BOTTOM} />
            {step.values.map((value, place) => value !== null && mark(value, index, place))}
            {step.flag && <path d={`M${x(index)} 2l4 8h-8Z`} />}
            {hasRoom(index) && (index - firstLabel) % labelEvery === 0 && (
              <text x={x(index)} y={HEIGHT - 6} text-anchor="middle">
                {step.label}
              </text>
            )}
          </g>
        ))}
        {limitPath && <path class="limit" d={`M${limitPath}`} />}
      </svg>
      <Legend {...props} />
      <Figures {...props} />
    </div>
  );
}

function Legend({ series, steps, limitTitle }: ChartProps): VNode {
  const flags = [...new Set(steps.flatMap(({ flag }) => flag ?? []))];
  const entry = (text: string, sample: VNode): VNode => (
    <li key={text}>
      <svg class="mark-icon" viewBox="0 0 14 14" aria-hidden="true">
        {sample}
      </svg>{" "}
      {text}
    </li>
  );
  return (
    <ul class="legend">
      {series.map((name, place) =>
        entry(name, <rect class={`series-${place}`} x={2} y={2} width={10} height={10} />),
      )}
      {flags.length > 0 && entry(flags.join(", "), <path d="M7 2l5 10H2Z" />)}
      {limitTitle && entry(limitTitle, <path class="limit" d="M0 7h14" />)}
    </ul>
  );
}

function Figures({
  label,
  stepTitle,
  limitTitle,
  series,
  steps,
  format = count,
}: ChartProps): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>As a table</summary>
      {isOpen && (
        <Table
          label={label}
          rows={[...steps.entries()]}
          rowKey={([index]) => String(index)}
          columns={[
            {
              title: stepTitle,
              kind: "lead",
              cell: ([, step]) => (
                <>
                  {step.href ? <a href={step.href}>{step.label}</a> : step.label}{" "}
                  {step.flag && <span class="badge bad">{step.flag}</span>}
                </>
              ),
            },
            ...series.map((title, place) => ({
              title,
              kind: "number" as const,
              cell: ([, { values }]: [number, Step]) =>
                values[place] == null ? "–" : format(values[place]),
            })),
            limitTitle !== undefined && {
              title: limitTitle,
              kind: "number",
              cell: ([, { limit }]) => (limit === undefined ? "–" : format(limit)),
            },
          ]}
        />
      )}
    </details>
  );
}
