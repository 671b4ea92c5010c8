import { cloudflareTest } from "@cloudflare/vitest-plugin";
import { defineConfig } from "vitest/config";
import { openApiDocument } from "./worker/openapi.ts";

const inNode = (name: string, options = {}) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 30_000, hookTimeout: 30_000, ...options },
});
const build = "test/support/build.ts";
const slow = { testTimeout: 180_000, hookTimeout: 180_000, fileParallelism: false };

export default defineConfig({
  test: {
    coverage: {
      include: ["shared/**/*.ts", "agent/{commands,conversation,run,screen,typing}/**"],
      thresholds: { lines: 80 },
    },
    projects: [
      inNode("unit", { setupFiles: "test/unit/setup.ts" }),
      {
        plugins: [
          cloudflareTest({
            main: "worker/index.ts",
            miniflare: {
              compatibilityDate: "2026-12-01",
              durableObjects: { HUB: { className: "Hub", useSQLite: true } },
              bindings: { SIGNING_SECRET: "a-signing-secret-only-for-these-tests", OWNER_CODE: "" },
            },
          }),
        ],
        define: { PAGE_FILES: "{}", OPENAPI_DOCUMENT: JSON.stringify(JSON.stringify(openApiDocument())) },
        test: { name: "worker", include: ["test/worker/**/*.test.ts"], testTimeout: 30_000 },
      },
      inNode("e2e", { globalSetup: build, testTimeout: 60_000 }),
      inNode("agents", { ...slow, maxConcurrency: 2, globalSetup: [build, "test/agents/install.ts"] }),
      inNode("browser", { ...slow, globalSetup: [build, "test/agents/install.ts"] }),
      inNode("package", { ...slow, globalSetup: build, testTimeout: 600_000 }),
    ],
  },
});
