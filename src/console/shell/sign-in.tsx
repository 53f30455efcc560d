import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export function SignIn({
  refused,
  onToken,
}: {
  refused: boolean;
  onToken: (token: string) => void;
}): VNode {
  const [token, setToken] = useState("");
  const input = useRef<HTMLInputElement>(null);
  // `autofocus` works once in a page's life, and this form returns after a wrong token.
  useLayoutEffect(() => input.current?.focus(), []);
  // The last page's title may have said that all is well, which nobody here can know.
  useLayoutEffect(() => {
    document.title = "Sign in · Duly";
  }, []);
  return (
    <main class="gate">
      <form
        class="card form"
        onSubmit={(event) => {
          event.preventDefault();
          onToken(token.trim());
        }}
      >
        <h1 class="brand">Duly</h1>
        <div class="field">
          <label for="token">Token</label>
          <input
            id="token"
            type="password"
            required
            ref={input}
            autocomplete="current-password"
            pattern="[ -~]+"
            title="A token is plain ASCII text."
            aria-invalid={refused}
            aria-describedby="token-about"
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
          {refused && (
            <p class="held" role="alert">
              The server did not accept that token.
            </p>
          )}
          <p class="hint" id="token-about">
            One that was created for you, or the server’s <code>DULY_TOKEN</code> or{" "}
            <code>DULY_READ_TOKEN</code>. This tab keeps it until you close it.
          </p>
        </div>
        <button type="submit" class="primary">
          Open the console
        </button>
      </form>
    </main>
  );
}
