// The part of the XML parser that `archive.ts` uses. The package has no types of its own.
declare module "saxen" {
  export function decode(text: string): string;

  export class Parser {
    on(
      event: "openTag",
      handle: (name: string, attributes: () => Record<string, string>) => void,
    ): this;
    on(event: "closeTag" | "text" | "cdata", handle: (nameOrText: string) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
