import type { ComponentChildren } from "preact";

interface Props {
  button: string;
  onSubmit: (field: (name: string) => string) => unknown;
  children: ComponentChildren;
}

export function Form({ button, onSubmit, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const values = new FormData(event.currentTarget);
        onSubmit((name) => values.get(name) as string);
      }}
    >
      {children}
      <button>{button}</button>
    </form>
  );
}
