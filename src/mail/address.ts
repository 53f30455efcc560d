// What counts as an e-mail address.

const LONGEST_ADDRESS = 254;
/** No spaces, quotes, brackets or commas, so that one address can never be read as two. */
const ADDRESS = /^[\p{L}\p{N}!#$%&'*+/=?^_`{|}~.-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*$/u;

/** The most addresses that one message goes to. */
export const MOST_RECIPIENTS = 50;

/** Whether this is one bare address, such as `ops@example.com`. */
export function isMailAddress(text: string): boolean {
  return text.length <= LONGEST_ADDRESS && ADDRESS.test(text);
}
