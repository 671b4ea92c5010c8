// What takes each real agent from an empty home to its prompt: offline, trusting the project, and asking before
// it runs a shell command (pi never asks). Files are named by their absolute paths.
import { stringify as toToml } from "smol-toml";
import { agentsFolder } from "../agents/install.ts";

const KEY = "sk-made-up-key-for-the-mock-model";

export const SETUPS = {
  claude: ({ env, project, url }) => ({
    files: {
      [`${env.CLAUDE_CONFIG_DIR ?? env.HOME}/.claude.json`]: {
        json: {
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: [KEY.slice(-20)] },
          projects: { [project]: { hasTrustDialogAccepted: true } },
        },
      },
    },
    variables: {
      ANTHROPIC_API_KEY: KEY,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    },
    args: ["--permission-mode", "default"],
    prompt: /^─.*\n❯.*\n─/m,
  }),

  codex: ({ env, project, url }) => ({
    files: {
      [`${env.CODEX_HOME ?? `${env.HOME}/.codex`}/config.toml`]: toToml({
        model: "mock",
        model_provider: "mock",
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        features: { plugins: false },
        tui: { show_tooltips: false },
        model_providers: { mock: { name: "mock", base_url: `${url}/v1`, env_key: "MOCK_KEY" } },
        projects: { [project]: { trust_level: "trusted" } },
      }),
    },
    variables: { MOCK_KEY: KEY },
    args: [],
    daemonFiles: ["daemon-updater.pid", "daemon.pid"].map(
      (name) => `${env.CODEX_HOME ?? `${env.HOME}/.codex`}/app-server-daemon/${name}`,
    ),
    prompt: /Ask Codex to do anything[\s\S]*mock/,
  }),

  opencode: ({ env, url }) => ({
    files: {
      [`${env.XDG_CONFIG_HOME ?? `${env.HOME}/.config`}/opencode/opencode.json`]: {
        json: {
          model: "anthropic/claude-sonnet-4-5",
          autoupdate: false,
          enabled_providers: ["anthropic"],
          provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
          permission: { bash: "ask" },
        },
      },
    },
    variables: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_LSP_DOWNLOAD: "1", npm_config_offline: "true" },
    args: [],
    prompt: /Ask anything[\s\S]*Sonnet/,
  }),

  gemini: ({ env, project, url }) => ({
    files: {
      [`${env.GEMINI_CLI_HOME ?? env.HOME}/.gemini/settings.json`]: {
        json: {
          security: { auth: { selectedType: "gemini-api-key" } },
          model: { name: "gemini-2.5-flash" },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
        },
      },
      [`${env.GEMINI_CLI_HOME ?? env.HOME}/.gemini/trustedFolders.json`]: { json: { [project]: "TRUST_FOLDER" } },
    },
    variables: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url },
    args: [],
    // The composer comes first, and takes commands for prompts until the header follows.
    prompt: /Gemini CLI v[\s\S]*Type your message/,
  }),

  pi: ({ env, project, url }) => {
    const folder = env.PI_CODING_AGENT_DIR ?? `${env.HOME}/.pi/agent`;
    const mock = { baseUrl: url, api: "anthropic-messages", apiKey: KEY, models: [{ id: "mock" }] };
    return {
      files: {
        [`${folder}/models.json`]: { json: { providers: { mock } } },
        [`${folder}/settings.json`]: { json: { defaultProvider: "mock", defaultModel: "mock" } },
        [`${folder}/trust.json`]: { json: { [project]: true } },
      },
      variables: { PI_OFFLINE: "1" },
      args: [],
      prompt: /^─+\n.*\n─+\n[\s\S]*mock/m,
    };
  },

  copilot: ({ env, project, url }) => ({
    files: {
      [`${env.COPILOT_HOME ?? `${env.HOME}/.copilot`}/config.json`]: { json: { trustedFolders: [project] } },
    },
    variables: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "claude-sonnet-4.5",
      // It unpacks 235 MB on its first start in a home, which takes ten seconds.
      COPILOT_PKG_CACHE_HOME: `${agentsFolder}/unpacked`,
    },
    args: [],
    prompt: /Interactive ·.*\/ commands/,
  }),
};
