import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packages/*/test/**/*.test.ts", "tests/**/*.test.ts"],
    globalSetup: "tests/support/build.ts",
    // Only a hang should reach these: tests wait for events, and measure no speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
