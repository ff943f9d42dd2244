// How much an animated application grows while the hub is idle, beside one with no bridge. The argument is seconds (60).
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { figure, report, residentMegabytes } from "../bench/measure.ts";
import { HubClient, PROJECT } from "../lib/client.ts";
import { compile } from "../lib/compile.ts";

const WARM_UP_MS = 15_000;
const MOST_MEGABYTES = 0.5;
const seconds = Number(process.argv[2] ?? 60);
const source = (extension: string): string => join(PROJECT, `scripts/stress/animated/animated.${extension}`);
const requests = {
  QML: { command: source("qml") },
  "QML in Python": {
    command: join(PROJECT, "packages/gammaray-adapter/test/fixtures/qml_app.py"),
    args: [source("qml")],
  },
  "C++": { command: await compile(source("cpp"), { packages: ["Qt6Widgets"] }) },
};

const hub = await HubClient.start();
try {
  for (const [name, request] of Object.entries(requests)) {
    const launch = async (inspect: string) =>
      (await hub.call("hub_launch", { ...request, inspect, display: "headless", timeout_ms: 50_000 })).data;
    const apps = [await launch("auto"), await launch("none")];
    await hub.call("qt_get_ui_snapshot", { app: apps[0]?.app });
    const sizes = (): number[] => apps.map(({ pid }) => residentMegabytes(Number(pid)));
    await delay(WARM_UP_MS);
    const growth = async (): Promise<[number, number]> => {
      const before = sizes();
      await delay(seconds * 1000);
      const [bridged = 0, plain = 0] = sizes().map((size, index) => size - (before[index] ?? 0));
      return [bridged, plain];
    };
    // A leak shows in both periods. The one step of a megabyte that a QML application takes at some time shows in one.
    const [first, second] = [await growth(), await growth()];
    const [bridged, plain] = first[0] - first[1] < second[0] - second[1] ? first : second;
    report({
      name: `${name}: growth in ${seconds} idle seconds, above that with no bridge`,
      value: bridged - plain,
      unit: " MB",
      goal: { atMost: MOST_MEGABYTES },
      detail: [first, second].map((sizes) => `${sizes.map(figure).join(" against ")} MB`).join(", then "),
    });
    if (bridged - plain > MOST_MEGABYTES) process.exitCode = 1;
    for (const { app } of apps) await hub.call("hub_stop", { app });
  }
} finally {
  await hub.close();
}
