import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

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

/** Vitest takes a small file for a quick one until it has timed it, and these would then end long after the others. */
const SMALL_BUT_SLOW = /random-calls|conformance\/|honesty\/|runtimes|soak|build\.stable|frozen|demo/;

class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (SMALL_BUT_SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

const place = process.env.QT_MCP_LAB ?? "host";

export default defineConfig({
  // It holds each file's last duration, by which the longest start first.
  cacheDir: `node_modules/.vite/${place}`,
  test: {
    ...SELECTIONS[place],
    globalSetup: "tests/support/build.ts",
    // Tests often wait for other processes, so there are more workers than cores, which no percentage gives.
    maxWorkers: availableParallelism() * 2,
    sequence: { sequencer: SlowestFirst },
    // A worker imports the helpers once for all of its files, so a helper must register no hook as it is imported.
    isolate: false,
    maxConcurrency: 2,
    // Only a hang should reach these: tests wait for events, and measure no speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
