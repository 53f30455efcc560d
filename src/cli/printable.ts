// Users' text, made safe for a terminal: what would move the cursor, change a colour or reorder
// a line is written out, as JSON writes it.

const CONTROLS = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function escaped(character: string): string {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** On one line. JSON text stays JSON with the same meaning. */
export function printable(text: string): string {
  return text.replace(CONTROLS, escaped);
}

/** Keeps lines and tabs. A carriage return, as progress bars write them, ends a line. */
export function printableLines(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(CONTROLS, (character) =>
      "\n\t".includes(character) ? character : escaped(character),
    );
}
