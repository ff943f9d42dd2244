import { inProject, type TestHub } from "../../../../tests/support/hub.ts";

/** Reached only when a test fails. */
export const PATIENT = { timeout_ms: 20_000 };
export const SETTINGS_APP = inProject("packages/hub/test/catalog/fixtures/settings.py");

export const visible = (widget_id: string) => ({ widget_id, state: "visible", ...PATIENT });

export function callerOf(hub: () => TestHub) {
  const call = async (tool: string, args = {}) => (await hub().call(tool, args)).data;
  return {
    call,
    put: (name: string, entry: object, more = {}) => call("qt_catalog_put", { name, entry, ...more }),
    go: (name: string, more = {}) => call("qt_goto", { name, ...more }),
    launch: (env = {}, more = {}) =>
      call("hub_launch", {
        command: SETTINGS_APP,
        inspect: "pyqt",
        env: { QT_QPA_PLATFORM: "offscreen", ...env },
        timeout_ms: 50_000,
        ...more,
      }),
  };
}
