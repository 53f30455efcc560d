import { foldName } from "./table.js";

export const KEY_NAMES = ["id", "key"];

const DATE_WORDS = /\b(date|datetime|timestamp|datum|fecha)\b/;
const TIME_WORDS = /\b(time|day|at|ts|epoch|unix|when|created|updated|modified)\b/;
const NUMBERED_THINGS = [
  "id key no nr num number code ref reference serial by",
  "phone tel telephone telefon mobile cell fax msisdn contact",
  "customer cust client user member employee patient vendor supplier kunde",
  "account acct konto card iban tax vat ssn npi passport licen[cs]e policy",
  "order invoice ticket tracking transaction product item ean upc gtin isbn sku barcode",
  "amount total sum balance price cost revenue count quantity qty size bytes population",
].flatMap((words) => words.split(" "));
const NUMBER_WORD = new RegExp(
  `^(?:(?:${NUMBERED_THINGS.join("|")})(?:s|id|no|nr|num)?\\d*|.*(?:number|nummer|phone)|#)$`,
);
/** As in `order_placed` or `customer since`. */
const EVENT_WORD = /^(?:.{3,}ed|since|until|start|end|expires|expiry|seen|sent|paid|due|login)$/;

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

/** A name whose ten digits are no epoch. The last telling word decides: `day phone`, `order time`. */
export function isNumberName(name: string): boolean {
  if (isDateName(name)) return false;
  const words = wordsOf(name).match(/[\p{L}\d]+|#/gu) ?? [];
  const isTimeWord = (word: string): boolean => TIME_WORDS.test(word) || EVENT_WORD.test(word);
  return words.findLastIndex((word) => NUMBER_WORD.test(word)) > words.findLastIndex(isTimeWord);
}
