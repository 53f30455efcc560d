// Alerts in words, and as the message that each kind of destination takes.
import type { WebhookMessage } from "../actions/webhook/sender.js";
import { chatText } from "../base/chat-text.js";
import { grouped } from "../base/limits.js";
import type { Mail } from "../mail/send.js";
import { formatInstant } from "../time/instant.js";
import type { AlertFormat } from "./format-names.js";
import type { AlertRow } from "./tables.js";

const NAME_CHARACTERS = 200;
const REASON_CHARACTERS = 400;
/** Discord's limit. Slack's is higher. */
const MESSAGE_CHARACTERS = 2000;
/** What is left of that beside the longest name and reason. */
const CHAT_LOG_CHARACTERS = 600;
const SUPPRESS_EMBEDS = 4;

/** The alert of a command that has `alertOnOutput`. It carries the attempt's whole log. */
export const OUTPUT = "duly.event.output";
export const RECOVERED = "duly.schedule.recovered";

/** What happened to one, and to several. */
const WORDS: Record<string, [one: string, several: string]> = {
  "duly.event.failed": ["has an event that failed for good", "events failed for good"],
  [OUTPUT]: ["has printed something", "commands printed something"],
  "duly.schedule.held": ["is held", "schedules were held"],
  "duly.schedule.stalled": ["is stalled", "schedules stalled"],
  "duly.schedule.overdue": ["is overdue", "schedules became overdue"],
  "duly.schedule.behind": ["is behind", "schedules fell behind"],
  "duly.schedule.missed": ["has missed work", "schedules missed work"],
  "duly.schedule.paused": ["has been paused for long", "schedules have been paused for long"],
  "duly.schedule.reminder": ["still has a problem", "problems still need a person"],
  [RECOVERED]: ["has recovered", "problems ended"],
  "duly.schedule.warning": ["has a warning", "schedules have a warning"],
  "duly.task.growing": ["keeps growing", "tasks keep growing"],
  "duly.database.down": ["cannot write to its database", "servers cannot write"],
  "duly.database.recovered": ["can write to its database again", "servers can write again"],
};

/** An alert, with as much of its attempt's log as is to be sent. */
export type Entry = AlertRow & { log: string | null };

/** What one message tells: `count` alerts, of which it may list only the first. */
export interface Digest {
  entries: readonly [Entry, ...Entry[]];
  count: number;
  byType: ReadonlyMap<string, number>;
}

/** Duly's own format takes one alert at a time. */
export function bodyFor(format: AlertFormat, digest: Digest): WebhookMessage {
  const [first] = digest.entries;
  const { id, type, log } = first;
  if (format === "slack") {
    const text = chatMessage(digest, (line) => line.replaceAll("&", "&amp;"));
    return { id, text, mrkdwn: false, unfurl_links: false, unfurl_media: false };
  }
  if (format === "discord") {
    const content = chatMessage(digest, (line) => line.replace(/[\\*_~`|]/g, "\\$&"));
    return { id, content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS };
  }
  const data = {
    ...(JSON.parse(first.data) as object),
    ...(log !== null && { [type === OUTPUT ? "output" : "log"]: log }),
  };
  const timestamp = formatInstant(first.created_at);
  return { id, type, timestamp, data, text: sentenceOf(first, chatText) };
}

/** The subject has Duly's own words only. Names, errors and logs stay in the body. */
export function mailFor(digest: Digest): Omit<Mail, "to"> {
  const { entries, count } = digest;
  const [first] = entries;
  const paragraphs = entries.map((entry) => {
    const sentence = sentenceOf(entry, (text) => text);
    const time = formatInstant(entry.created_at).slice(0, 19).replace("T", " ");
    return [`${time} UTC`, sentence, ...(entry.log === null ? [] : ["", entry.log])].join("\n");
  });
  const subject =
    count === 1 ? `A ${subjectOf(first).kind.toLowerCase()} ${wordsOf(first)[0]}` : titleOf(digest);
  const text = paragraphs.join("\n\n") + andMore(count - entries.length);
  // The number in a digest's id keeps a mailbox from dropping a retry that has gathered more.
  const id = count === 1 ? first.id : `${first.id}.${count}`;
  return { id, subject: `[Duly] ${subject}`, text: text.replace(/[^\P{Cc}\n\t]/gu, "") };
}

function wordsOf({ type }: Pick<AlertRow, "type">): [one: string, several: string] {
  return WORDS[type] ?? ["needs attention", "alerts"];
}

function titleOf({ entries, count, byType }: Digest): string {
  if (byType.size === 1) return `${grouped(count)} ${wordsOf(entries[0])[1]}`;
  const parts = [...byType].map(([type, some]) => `${wordsOf({ type })[1]}: ${grouped(some)}`);
  return `${grouped(count)} alerts (${parts.join(", ")})`;
}

function andMore(count: number): string {
  return count === 0 ? "" : `\n… and ${grouped(count)} more.`;
}

function subjectOf({ data }: AlertRow): { kind: string; name: string; reason: string } {
  const { schedule, task, server, message, error } = JSON.parse(data) as Partial<
    Record<string, string>
  >;
  const kind = schedule !== undefined ? "Schedule" : task !== undefined ? "Task" : "Server";
  return { kind, name: schedule ?? task ?? server ?? "", reason: message ?? error ?? "" };
}

/** `clean` makes users' text safe for the destination, and may cut it to the given length. */
function sentenceOf(alert: AlertRow, clean: (text: string, length: number) => string): string {
  const { kind, name, reason } = subjectOf(alert);
  const why = clean(reason, REASON_CHARACTERS);
  return `${kind} "${clean(name, NAME_CHARACTERS)}" ${wordsOf(alert)[0]}${why ? `: ${why}` : "."}`;
}

/** Each line has its time, since a gathered alert may arrive after a later one of another type. */
function chatMessage(digest: Digest, escape: (line: string) => string): string {
  const textOf = (entry: Entry): string => {
    const time = formatInstant(entry.created_at).slice(11, 19);
    const line = escape(`${time} UTC ${sentenceOf(entry, chatText)}`);
    return [line, ...endOfLog(entry.log, escape)].join("\n");
  };
  if (digest.count === 1) return textOf(digest.entries[0]);
  let text = `${titleOf(digest)}:`;
  let left = digest.count;
  for (const entry of digest.entries) {
    const longer = `${text}\n${textOf(entry)}`;
    if ((longer + andMore(left - 1)).length > MESSAGE_CHARACTERS) break;
    text = longer;
    left--;
  }
  return text + andMore(left);
}

/** The last lines that fit in a chat. The bar keeps a line from passing for an alert or a heading. */
function endOfLog(log: string | null, escape: (line: string) => string): string[] {
  const lines: string[] = [];
  let room = CHAT_LOG_CHARACTERS;
  for (const line of log?.split("\n").reverse() ?? []) {
    const quoted = `│ ${escape(chatText(line, NAME_CHARACTERS))}`;
    room -= quoted.length + 1;
    if (room < 0) return ["│ …", ...lines];
    lines.unshift(quoted);
  }
  return lines;
}
