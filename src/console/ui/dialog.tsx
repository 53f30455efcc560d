import { type ComponentChildren, createContext, createPortal, type VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../lib/session.js";

interface DialogState {
  title: string;
  close: () => void;
  isClosed: () => boolean;
}

/** The dialog that a form is in, if it is in one. */
export const DialogContext = createContext<DialogState | null>(null);

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

function Dialog({ title, wide, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  // Unlike `dialog`, this outlasts the component, as a form's request may.
  const opened = useRef<HTMLDialogElement | null>(null);
  useLayoutEffect(() => {
    opened.current = dialog.current;
    dialog.current?.showModal();
  }, []);
  const state = {
    title,
    close: () => dialog.current?.close(),
    isClosed: () => opened.current?.open === false,
  };
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      <DialogContext.Provider value={state}>{children}</DialogContext.Provider>
    </dialog>
  );
}

interface DialogButtonProps extends Omit<DialogProps, "onClose"> {
  label: string;
  primary?: boolean;
}

/** A button that opens a dialog to change something. A read-only token does not see it. */
export function DialogButton({ label, primary, ...dialog }: DialogButtonProps): VNode | null {
  const [open, setOpen] = useState(false);
  if (!useSession().canWrite) return null;
  return (
    <>
      <button
        type="button"
        class={primary ? "primary" : undefined}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {open && createPortal(<Dialog {...dialog} onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}
