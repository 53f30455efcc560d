/**
 * By code point, which is how both databases sort UTF-8. JavaScript's own `<` goes by UTF-16
 * unit, and so puts an emoji before a full-width letter.
 */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) {
      return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    }
  }
  return a.length - b.length;
}
