import { type ComponentChildren, createContext, createPortal, type VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../lib/session.js";

/** Closes the dialog that a form is in, if it is in one. */
export const CloseDialog = createContext<(() => void) | null>(null);

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

function Dialog({ title, wide, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      <CloseDialog.Provider value={() => dialog.current?.close()}>{children}</CloseDialog.Provider>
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
