import type { VNode } from "preact";
import { useEffect } from "preact/hooks";

export interface Message {
  text: string;
  tone: "good" | "bad";
}

/** Good news leaves by itself. Bad news stays until it is dismissed. */
export function Toast({
  message,
  onDismiss,
}: {
  message: Message | null;
  onDismiss: () => void;
}): VNode {
  useEffect(() => {
    if (message?.tone !== "good") return undefined;
    const timer = setTimeout(onDismiss, 6000);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div role="status">
      {message && (
        <div class={`toast ${message.tone}`}>
          <span>{message.text}</span>
          <button type="button" onClick={onDismiss}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
