// The web console, a Preact page that reaches the server only through the typed client.
// `lib/` and `ui/` are shared by every page, `shell/` frames them, and each other folder is a section.
// It checks no rule that the server checks: a form sends what was typed, and shows the Held.
import { render } from "preact";
import { followHistory } from "./lib/route.js";
import { App } from "./shell/app.js";
import { ignoreDoubleClicks, keepFocus, keepPointedRow } from "./ui/input-guards.js";

followHistory();
ignoreDoubleClicks();
keepFocus();
keepPointedRow();
render(<App />, document.getElementById("app") ?? document.body);
