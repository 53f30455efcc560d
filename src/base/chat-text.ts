const ZERO_WIDTH_SPACE = "\u200B";

/** Both services write mentions and links with these, so they give way to look-alikes. */
const LOOK_ALIKES: Record<string, string> = { "<": "‹", ">": "›", "@": "＠" };

/** A scheme, a bare host name, a Markdown link, a channel or an HTML entity: each is split here. */
const JOINTS = /:(?=\/\/)|(?<=[\p{L}\p{N}])\.(?=\p{L}{2})|\](?=\()|[#&](?=[\p{L}\p{N}#])/gu;

/** Users' text as one line that pings nobody and becomes no link, in Slack or Discord. */
export function chatText(text: string, maxCharacters = 200): string {
  const safe = text
    .toWellFormed()
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .trim()
    .replace(/[<>@]/g, (character) => LOOK_ALIKES[character] ?? "")
    .replace(JOINTS, `$&${ZERO_WIDTH_SPACE}`);
  if (safe.length <= maxCharacters) return safe;
  return `${safe.slice(0, maxCharacters - 1).replace(/\p{Surrogate}$/u, "")}…`;
}
