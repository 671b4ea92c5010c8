import { settingsTests } from "./drill.ts";

const ui = (values) => ({ settings: { ui: values } });
const bindings = (...rules) => ({ files: { "home/.gemini/keybindings.json": JSON.stringify(rules) } });

await settingsTests(
  "gemini",
  {
    // Gemini puts an underscore for any other character of a file's name.
    command: {
      plain: { command: "hi" },
      dotted: { command: "v1.2_fix" },
      long: { command: "review-the-open-changes" },
    },
    theme: { usual: {}, ansi: ui({ theme: "ANSI" }), light: ui({ theme: "GitHub" }) },
    background: { usual: {}, none: ui({ useBackgroundColor: false }), few: { env: { FORCE_COLOR: "2" } } },
    renderer: {
      inline: {},
      alternate: ui({ useAlternateBuffer: true }),
      buffer: ui({ terminalBuffer: true }),
      spoken: ui({ accessibility: { screenReader: true } }),
    },
    editor: { usual: {}, vim: { settings: { general: { vimMode: true } } } },
    keys: {
      usual: {},
      swapped: bindings(
        { command: "-input.submit", key: "enter" },
        { command: "-input.newline", key: "ctrl+enter" },
        { command: "input.submit", key: "ctrl+enter" },
        { command: "input.newline", key: "enter" },
      ),
    },
    details: {
      usual: {},
      bare: ui({ hideFooter: true, hideBanner: true, hideTips: true, hideContextSummary: true, showSpinner: false }),
      focus: { files: { "home/.gemini/state.json": { focusUiEnabled: true } } },
      more: ui({ loadingPhrases: "all", showMemoryUsage: true, collapseDrawerDuringApproval: false }),
    },
    title: { usual: {}, fixed: ui({ dynamicWindowTitle: false }), status: ui({ showStatusInTitle: true }) },
  },
  {
    writeCall: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
    warning: /Warning: .*color/,
  },
);
