import { foldName } from "./table.js";

export const KEY_NAMES = ["id", "key"];

const DATE_WORDS = /\b(date|datetime|timestamp|datum|fecha)\b/;
const TIME_WORDS = /\b(time|day|at|ts|epoch|unix|when|created|updated|modified)\b/;
const NUMBER_WORDS = /\b(id|key|no|nr|number|phone|tel|mobile|fax|account|code|ean|isbn|sku)\b/;

function wordsOf(name: string): string {
  return foldName(name.replace(/(?<=[a-z])(?=[A-Z])/g, " ")).replaceAll("_", " ");
}

/** A name such as `order_date`, which says that the column holds dates however they look. */
export function isDateName(name: string): boolean {
  return DATE_WORDS.test(wordsOf(name));
}

/** Also names such as `created` or `time`, which only hint at it. */
export function isTimeName(name: string): boolean {
  return isDateName(name) || TIME_WORDS.test(wordsOf(name));
}

/** A name such as `phone`, whose ten digits are no epoch. */
export function isNumberName(name: string): boolean {
  return NUMBER_WORDS.test(wordsOf(name));
}
