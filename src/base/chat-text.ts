// Users' text for a chat message. Slack and Discord share no way to escape a character, so one
// that either would act on is replaced by a look-alike, or is parted from what follows it.

const ZERO_WIDTH_SPACE = "\u200B";

const LOOK_ALIKES: Record<string, string> = {
  "<": "‹",
  ">": "›",
  "@": "＠",
  "*": "∗",
  _: "＿",
  "~": "∼",
  "`": "ˋ",
  "|": "∣",
  "\\": "∖",
};

/** Mentions, links and formatting. One underscore inside a word, as in `net_total`, does nothing. */
const MARKUP = /[<>@*~`|\\]|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** A scheme, a bare host name, a Markdown link, a channel, an HTML entity or an emoji's name. */
const JOINTS =
  /:(?=\/\/)|(?<=[\p{L}\p{N}])\.(?=\p{L}{2})|\](?=\()|[#&](?=[\p{L}\p{N}#])|:(?=[a-z+-][\w+-]{0,40}:)/giu;

/** At the start of a line, these make a heading, small print or a list. */
const BLOCK_START = /^(?=(?:#|-#?|\d+\.) )/;

/** One line that pings nobody, becomes no link, and changes the look of nothing around it. */
export function chatText(text: string, maxCharacters = 200): string {
  const safe = text
    .toWellFormed()
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .trim()
    .replace(MARKUP, (character) => LOOK_ALIKES[character] ?? "")
    .replace(JOINTS, `$&${ZERO_WIDTH_SPACE}`)
    .replace(BLOCK_START, ZERO_WIDTH_SPACE);
  if (safe.length <= maxCharacters) return safe;
  return `${safe.slice(0, maxCharacters - 1).replace(/\p{Surrogate}$/u, "")}…`;
}
