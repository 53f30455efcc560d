/** The console keeps its token under the same name, so one sign-in serves both. */
const TOKEN_KEY = "duly.token";

export interface TokenPrompt {
  /** Waits for the user where the server needs a token and none is stored. */
  token(): Promise<string | undefined>;
  /** The server did not accept this token, so the next `token()` asks for another. */
  refuse(token: string | undefined): void;
}

export function createTokenPrompt(hasToken: boolean): TokenPrompt {
  const dialog = document.querySelector<HTMLDialogElement>("#sign-in")!;
  const input = dialog.querySelector("input")!;
  const refusal = dialog.querySelector<HTMLElement>("[role=alert]")!;
  const signOut = document.querySelector<HTMLButtonElement>("#sign-out")!;
  let isNeeded = hasToken;

  signOut.hidden = !hasToken;
  signOut.addEventListener("click", () => {
    sessionStorage.removeItem(TOKEN_KEY);
    location.reload();
  });
  dialog.addEventListener("submit", () => sessionStorage.setItem(TOKEN_KEY, input.value.trim()));

  return {
    async token() {
      // Nothing works without a token, so Escape only brings the dialog back.
      while (isNeeded && !sessionStorage.getItem(TOKEN_KEY)) {
        if (!dialog.open) dialog.showModal();
        input.select();
        await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
      }
      return sessionStorage.getItem(TOKEN_KEY) ?? undefined;
    },
    refuse(token) {
      isNeeded = true;
      refusal.hidden = token === undefined;
      if (sessionStorage.getItem(TOKEN_KEY) === token) sessionStorage.removeItem(TOKEN_KEY);
    },
  };
}
