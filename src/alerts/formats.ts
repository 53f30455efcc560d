// An alert in words, and as the body that each kind of receiver takes.
import type { WebhookMessage } from "../actions/webhook/sender.js";
import { chatText } from "../base/chat-text.js";
import { grouped } from "../base/limits.js";
import { formatInstant } from "../time/instant.js";
import type { AlertFormat } from "./format-names.js";
import type { AlertRow } from "./tables.js";

const NAME_CHARACTERS = 200;
const REASON_CHARACTERS = 400;
/** Discord's limit. Slack's is higher. */
const MESSAGE_CHARACTERS = 2000;
const SUPPRESS_EMBEDS = 4;

/** What happened to one, and to several. */
const WORDS: Record<string, [one: string, several: string]> = {
  "duly.event.failed": ["has an event that failed for good", "events failed for good"],
  "duly.schedule.held": ["is held", "schedules were held"],
  "duly.schedule.stalled": ["is stalled", "schedules stalled"],
  "duly.schedule.overdue": ["is overdue", "schedules became overdue"],
  "duly.schedule.recovered": ["has recovered", "schedules recovered"],
  "duly.schedule.warning": ["has a warning", "schedules have a warning"],
  "duly.task.growing": ["keeps growing", "tasks keep growing"],
};

/** One message for these alerts, which are all of one type. Only a chat is given several. */
export function messageFor(
  format: AlertFormat,
  alerts: readonly [AlertRow, ...AlertRow[]],
): WebhookMessage {
  const [{ id, type, data, created_at }] = alerts;
  if (format === "slack") {
    const text = digest(alerts, (line) => line.replaceAll("&", "&amp;"));
    return { id, text, mrkdwn: false, unfurl_links: false, unfurl_media: false };
  }
  if (format === "discord") {
    const content = digest(alerts, (line) => line.replace(/[\\*_~`|]/g, "\\$&"));
    return { id, content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS };
  }
  const timestamp = formatInstant(created_at);
  return { id, type, timestamp, data: JSON.parse(data), text: textOf(alerts[0]) };
}

function textOf({ type, data }: AlertRow): string {
  const { schedule, task, message, error } = JSON.parse(data) as Record<string, string | undefined>;
  const name = chatText(schedule ?? task ?? "", NAME_CHARACTERS);
  const subject = `${schedule === undefined ? "Task" : "Schedule"} "${name}"`;
  const reason = chatText(message ?? error ?? "", REASON_CHARACTERS);
  return `${subject} ${WORDS[type]?.[0] ?? "needs attention"}${reason ? `: ${reason}` : "."}`;
}

/** Each line has its time, since a gathered alert may arrive after a later one of another type. */
function digest(
  alerts: readonly [AlertRow, ...AlertRow[]],
  escape: (line: string) => string,
): string {
  const lineOf = (alert: AlertRow): string =>
    escape(`${formatInstant(alert.created_at).slice(11, 19)} UTC ${textOf(alert)}`);
  if (alerts.length === 1) return lineOf(alerts[0]);
  const more = (count: number): string => (count === 0 ? "" : `\n… and ${grouped(count)} more.`);
  let text = `${grouped(alerts.length)} ${WORDS[alerts[0].type]?.[1] ?? "alerts"}:`;
  for (const [shown, alert] of alerts.entries()) {
    const longer = `${text}\n${lineOf(alert)}`;
    const left = alerts.length - shown;
    if ((longer + more(left - 1)).length > MESSAGE_CHARACTERS) return text + more(left);
    text = longer;
  }
  return text;
}
