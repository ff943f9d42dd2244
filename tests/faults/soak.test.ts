// Counts only. Memory is for the long form, scripts/stress/soak.ts.
import { expect, test } from "vitest";
import { BUILDS } from "../../scripts/lib/builds.ts";
import { soakCalls, soakLogs, soakRestarts } from "../../scripts/stress/soak-run.ts";

/** Qt's pool of painting threads grows at moments of its own choosing, and each thread has a descriptor. */
const launchOf = async (build) => ({ ...(await BUILDS[build]()), env: { QT_NO_GUI_THREADPOOL: "1" } });

function expectFlat(samples) {
  // A leak grows with every sample, whereas something that is open for a moment shows in one.
  for (const count of ["hubDescriptors", "appDescriptors", "listeners"]) {
    const values = samples.map((sample) => sample[count]);
    expect(Math.min(...values.slice(-2)), `${count}: ${values}`).toBeLessThanOrEqual(Math.max(...values.slice(0, 2)));
  }
}

test.each(["PyQt6", "QML", "C++ widgets"])("calls on %s leave no descriptor or listener", async (build) => {
  expectFlat(await soakCalls(await launchOf(build), 500));
});

test.each(["PyQt6", "C++ widgets"])("restarts of %s leave no descriptor or listener", async (build) => {
  expectFlat(await soakRestarts(await launchOf(build), 5));
});

test.each(["py", "qml"])("a .%s application that logs without pause can be driven", async (runtime) => {
  expectFlat(await soakLogs(runtime, 10));
});
