/**
 * The playground's own script, which starts Yoga's build of GraphiQL with Duly's tabs, token and
 * requests. It runs in the browser: `server/playground.ts` puts it in the page.
 *
 * That build has no setting for a tab's title or for its editors, so this folder relies on some of
 * its internals. Its version is pinned, and `test/browser/playground.test.ts` checks an update.
 */
import { createFetcher } from "./fetcher.js";
import { createReplies } from "./replies.js";
import { type Example, openTabs } from "./tabs.js";
import { createTokenPrompt } from "./token.js";

export interface PlaygroundSettings {
  examples: Example[];
  hasToken: boolean;
}

interface Editor {
  updateOptions(options: object): void;
  getContainerDomNode(): Element;
  setValue(text: string): void;
}

interface Monaco {
  editor: {
    onDidCreateEditor(listener: (editor: Editor) => void): void;
    getEditors(): Editor[];
  };
}

declare const __MONACO: Monaco;
declare const YogaGraphiQL: { renderYogaGraphiQL(root: Element, options: object): void };
declare const settings: PlaygroundSettings;

/** GraphiQL assigns this global once Monaco has loaded, and makes its editors after that. */
function configureEditors(options: object): void {
  Object.defineProperty(globalThis, "__MONACO", {
    configurable: true,
    set(monaco: Monaco) {
      Object.defineProperty(globalThis, "__MONACO", { value: monaco, writable: true });
      // The event comes from inside the editor's constructor.
      monaco.editor.onDidCreateEditor((editor) =>
        queueMicrotask(() => editor.updateOptions(options)),
      );
    },
  });
}

function showResponse(text: string): void {
  __MONACO.editor
    .getEditors()
    .find((editor) => editor.getContainerDomNode().closest(".graphiql-response"))
    ?.setValue(text);
}

configureEditors({ fontSize: 13, wordWrap: "on", wrappingIndent: "indent" });

document.querySelector<HTMLAnchorElement>("#console")!.href = location.pathname.replace(
  /graphql\/?$/,
  "",
);

// A link may bring a query. It opens in a tab, and leaves the address.
const linkedQuery = new URLSearchParams(location.search).get("query");
history.replaceState(null, "", location.pathname);

const replies = createReplies(showResponse);
YogaGraphiQL.renderYogaGraphiQL(document.querySelector("#root")!, {
  ...openTabs(settings.examples, linkedQuery, replies.onTabChange),
  fetcher: createFetcher(createTokenPrompt(settings.hasToken), replies.toOwnTab),
  shouldPersistHeaders: false,
  defaultEditorToolsVisibility: false,
  // Yoga's own handler copies the query into the address, secrets and all.
  onEditQuery: () => {},
});
