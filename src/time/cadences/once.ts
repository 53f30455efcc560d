import type { CadenceKind } from "./kind.js";
import { momentInWords } from "./words.js";

/** One instant. */
export const onceKind: CadenceKind<number> = {
  field: "once",
  needsTimeZone: false,
  parse: ({ once }) => once ?? NaN,
  triggers: (time) => ({
    next: (after) => (time > after ? time : null),
    previous: (before) => (time < before ? time : null),
    count: (after, upTo) => (time > after && time <= upTo ? 1 : 0),
  }),
  inWords: (time, { timeZone }) => `Once, at ${momentInWords(time, timeZone)}`,
};
