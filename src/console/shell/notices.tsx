import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Notice } from "../lib/session.js";

const FADE_MS = 6000;

/** Good news leaves by itself, or for newer news. The rest stays until it is dismissed. */
function fades({ tone = "good", stays }: Notice): boolean {
  return tone === "good" && !stays;
}

export function withNotice(notices: Notice[], added: Notice): Notice[] {
  return [...notices.filter((old) => !fades(old) && old.text !== added.text), added];
}

interface NoticesProps {
  notices: Notice[];
  onDismiss: (notice: Notice) => void;
}

export function Notices({ notices, onDismiss }: NoticesProps): VNode {
  const fading = notices.find(fades);
  useEffect(() => {
    const timer = fading && setTimeout(() => onDismiss(fading), FADE_MS);
    return () => clearTimeout(timer);
  }, [fading]);
  return (
    <div class="toasts" role="status">
      {notices.map((notice) => (
        <div key={notice.text} class={`toast ${notice.tone ?? "good"}`}>
          <span>
            {notice.text} {notice.href && <a href={notice.href}>Open</a>}
          </span>
          {notice.offer}
          <button type="button" onClick={() => onDismiss(notice)}>
            Hide
          </button>
        </div>
      ))}
    </div>
  );
}
