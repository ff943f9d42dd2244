import { defineConfig } from "vitest/config";

const EVERYWHERE = "{packages/*/test,tests}/**";

/** What runs where. The lab sets QT_MCP_LAB; outside it run the tests that need the npm registry. */
const SELECTIONS = {
  host: { include: [`${EVERYWHERE}/*.host.test.ts`], exclude: [] },
  stable: { include: [`${EVERYWHERE}/*.test.ts`], exclude: ["**/*.{host,testing}.test.ts"] },
  testing: {
    include: [
      "{packages/{gammaray-adapter,pyqt-adapter,native-adapter,quick-script}/test,tests/conformance}/**/*.test.ts",
      `${EVERYWHERE}/*.{both,testing}.test.ts`,
    ],
    exclude: ["**/*.{host,stable}.test.ts"],
  },
};

export default defineConfig({
  test: {
    ...SELECTIONS[process.env.QT_MCP_LAB ?? "host"],
    globalSetup: "tests/support/build.ts",
    // Tests mostly wait for other processes, so every core gets a worker.
    maxWorkers: "100%",
    // Only a hang should reach these: tests wait for events, and measure no speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
