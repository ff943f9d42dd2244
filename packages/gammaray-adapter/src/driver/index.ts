import type { Application, UiDriver } from "@qt-mcp-hub/protocol";
import { DRIVER_NAME } from "../probe/keys.ts";
import type { Probe } from "../probe/probe.ts";
import { driverOf } from "./driver.ts";
import { createQuickToolkit } from "./quick/index.ts";
import { WIDGET_VIEW } from "./widgets/aim.ts";
import { createWidgetToolkit } from "./widgets/index.ts";

const TOOLKITS = {
  widgets: {
    name: `${DRIVER_NAME}-widgets`,
    create: createWidgetToolkit,
    fits: (probe: Probe) => probe.connection.has(WIDGET_VIEW),
  },
  quick: { name: DRIVER_NAME, create: createQuickToolkit, fits: (probe: Probe) => probe.quick !== undefined },
};

export function createProbeDriver(app: Application, probe: Probe, toolkit: keyof typeof TOOLKITS): UiDriver {
  const { name, create } = TOOLKITS[toolkit];
  return driverOf({ app, probe, name, lineages: new Map(), passwords: new Map() }, create());
}

/**
 * Gives the application a driver for Qt Quick and one for widgets, each as soon as it has such a thing. With
 * `quickOnly` its widgets are left to another driver. Returns the function that takes them away again.
 */
export function offerDrivers(app: Application, probe: Probe, { quickOnly }: { quickOnly: boolean }): () => void {
  const added = new Map<string, UiDriver>();
  const offer = (): void => {
    for (const toolkit of quickOnly ? (["quick"] as const) : (["widgets", "quick"] as const)) {
      if (added.has(toolkit) || !TOOLKITS[toolkit].fits(probe)) continue;
      const driver = createProbeDriver(app, probe, toolkit);
      added.set(toolkit, driver);
      app.addDriver(driver);
    }
  };
  probe.connection.events.on("registered", offer);
  offer();
  return () => {
    probe.connection.events.off("registered", offer);
    for (const driver of added.values()) app.removeDriver(driver);
  };
}
