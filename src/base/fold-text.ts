// Makes text comparable whatever its letter case and character width.

const NOT_ASCII = /\P{ASCII}/u;
/** Only these are normalized. NFKC on all text would also make 10² equal to 102. */
const WIDE_OR_HALF_WIDTH = /[\u3000\uFF01-\uFFEE]+/g;

/** Replaces the full-width and half-width forms of an East Asian keyboard with the usual ones. */
export function usualWidth(text: string): string {
  return text.replace(WIDE_OR_HALF_WIDTH, (forms) => forms.normalize("NFKC"));
}

/** Ends in upper case, where ß meets SS and the two sigmas meet each other. */
export function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase();
}

/** The same text for `Paid`, `PAID` and `ｐａｉｄ`. It is for comparing, never for showing. */
export function foldText(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toUpperCase();
  // The Turkish İ is the capital of i, but case mapping leaves its dot behind.
  return foldCase(usualWidth(text)).normalize("NFC").replaceAll("İ", "I");
}
