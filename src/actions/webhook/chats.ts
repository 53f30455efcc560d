// What Discord and Mattermost need that other receivers do not. Each is recognised by its URL, so
// that a schedule's webhook and an alert both get it without a setting.

const DISCORD_HOST = /(^|\.)discord(app)?\.com$/;
/** A webhook's id and token, as Discord makes them. A proxy has this path under its own host. */
const DISCORD_PATH = /^\/api(\/v\d+)?\/webhooks\/\d{17,20}\/[\w-]{60,}/;
/** Mattermost's ids are 26 characters long, and it may be served under a subpath. */
const MATTERMOST_PATH = /\/hooks\/[a-z0-9]{26}$/;

export function isDiscordUrl({ hostname, pathname }: URL): boolean {
  return DISCORD_HOST.test(hostname) || DISCORD_PATH.test(pathname);
}

/**
 * The URLs that Discord hands out name no version, and so reach version 6 of its API. Before
 * version 8, Retry-After is in milliseconds, which would read as a wait 1,000 times too long.
 */
export function currentDiscordPath(pathname: string): string {
  return pathname.replace(/^\/api(\/v[1-7])?\/webhooks\//, "/api/v10/webhooks/");
}

/** Discord may block a client that does not name itself as `DiscordBot (url, version)`. */
export const DISCORD_USER_AGENT = "DiscordBot (pkg:npm/duly, 1.0)";

/** Mattermost takes a message's `type` for the type of the post, and refuses one that it does not know. */
export function encodeBody(url: URL, content: Record<string, unknown>): string {
  const isMattermostPost = MATTERMOST_PATH.test(url.pathname) && content.text !== undefined;
  return JSON.stringify(isMattermostPost ? { ...content, type: undefined } : content);
}
