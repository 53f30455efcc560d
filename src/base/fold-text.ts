// Makes text comparable whatever its letter case, its character width and what cannot be seen in it.

const NOT_ASCII = /\P{ASCII}/u;
/** Only these are normalized. NFKC on all text would also make 10² equal to 102. */
const WIDE_OR_HALF_WIDTH = /[\uFF01-\uFFEE]+/g;
/** Such as the zero-width space, the soft hyphen and the marks of writing direction. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** With the usual forms for an East Asian keyboard's, the usual space, and nothing invisible. */
export function usualForm(text: string): string {
  if (!NOT_ASCII.test(text)) return text;
  return text
    .replace(INVISIBLE, "")
    .replace(/\p{Zs}/gu, " ")
    .replace(WIDE_OR_HALF_WIDTH, (forms) => forms.normalize("NFKC"));
}

/** Ends in upper case, where ß meets SS and the two sigmas meet each other. */
export function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase();
}

/** The same text for `Paid`, `PAID` and `ｐａｉｄ`. It is for comparing, never for showing. */
export function foldText(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toUpperCase();
  // The Turkish İ is the capital of i, but case mapping leaves its dot behind.
  return foldCase(usualForm(text)).normalize("NFC").replaceAll("İ", "I");
}
