import { render } from "preact";
import { App } from "./app.tsx";
import { installOfflinePage } from "./offline/install.ts";
import { followKeyboard } from "./viewport.ts";

if (visualViewport) followKeyboard(visualViewport);
render(<App />, document.body);
installOfflinePage();
