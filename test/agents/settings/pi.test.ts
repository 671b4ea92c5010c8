import { describe } from "vitest";
import { piExample, piPackageFile } from "../../support/pi-package.ts";
import { PROFILES } from "../running/profiles.ts";
import { settingsTests } from "./drill.ts";

const keys = (bindings) => ({ files: { "home/.pi/agent/keybindings.json": bindings } });
const extension = (name) => ({ files: piExample(name) });
const onStart = (name, code) => ({
  files: {
    [`home/.pi/agent/extensions/${name}.js`]: `export default (pi) => pi.on("session_start", (_, { ui }) => { ${code} });`,
  },
});

const dark = JSON.parse(piPackageFile("dist/modes/interactive/theme/dark.json"));
const colors = Object.fromEntries(Object.keys(dark.colors).map((token) => [token, ""]));

const FACTORS = {
  theme: {
    system: {},
    dark: { settings: { theme: "dark" } },
    light: { settings: { theme: "light" } },
    bare: { settings: { theme: "bare" }, files: { "home/.pi/agent/themes/bare.json": { name: "bare", colors } } },
  },
  renderer: {
    fullscreen: {},
    scrollbar: { settings: { fullscreenScrollbar: "always" } },
    regular: { settings: { tuiMode: "regular" } },
    shrinking: { settings: { tuiMode: "regular", terminal: { clearOnShrink: true, showTerminalProgress: true } } },
  },
  padding: {
    usual: {},
    wide: { settings: { editorPaddingX: 3, autocompleteMaxVisible: 20 } },
    flush: { settings: { editorPaddingX: 1, outputPad: 0 } },
  },
  cursor: { drawn: {}, hardware: { settings: { showHardwareCursor: true } } },
  startup: { usual: {}, quiet: { settings: { quietStartup: true } }, named: { args: ["--name", "fix the parser"] } },
  keys: {
    usual: {},
    "ctrl+j": keys({ "tui.input.submit": "ctrl+j", "tui.input.newLine": "enter" }),
    "ctrl+enter": keys({ submit: ["super+enter", "ctrl+enter"], newLine: ["enter"] }),
    "alt+enter": keys({ "tui.input.submit": "alt+enter", "tui.input.newLine": "enter", "app.message.followUp": [] }),
  },
  extension: {
    none: {},
    modal: extension("modal-editor"),
    borders: extension("border-status-editor"),
    widgets: extension("widget-placement"),
    status: onStart("status", `ui.setStatus("a", "on main"); ui.setWorkingIndicator({ frames: [] });`),
  },
  // pi asks only if an extension makes it.
  asks: { always: { files: PROFILES.pi.files } },
};

describe("pi", async () => {
  await settingsTests("pi", FACTORS, { writeCall: (path, content) => ({ tool: "write", input: { path, content } }) });
});
