// The programs that host the Quick script. Each takes a QML file.
import { beforeAll, describe } from "vitest";
import { inProject, sharedHub } from "../../../tests/support/hub.ts";

export const fixture = (name: string) => inProject("packages/quick-script/test/fixtures", name);

const python = (binding: string) => (file: string) => ({
  command: inProject("tests/conformance/apps/qml/run.py"),
  args: [binding, fixture(file)],
});

const HOSTS = {
  "C++": (file: string) => ({ command: fixture(file) }),
  PySide6: python("PySide6"),
  PyQt6: python("PyQt6"),
  PyQt5: python("PyQt5"),
};
export type Host = keyof typeof HOSTS;

/** Only the stable lab has Qt Quick 5. */
export const available = (...hosts: Host[]) =>
  hosts.filter((host) => host !== "PyQt5" || process.env.QT_MCP_LAB !== "testing");

/** One application for all tests of a `describe`. Actions get a patience that only a failure uses up. */
export function driving(launch: () => Promise<object> | object) {
  const hub = sharedHub();
  beforeAll(async () => {
    await hub().call("hub_launch", { ...(await launch()), timeout_ms: 50_000 });
  });
  const read = async (tool: string, args = {}) => (await hub().call(tool, args)).data;
  const act = (tool: string, args = {}) => read(tool, { timeout_ms: 30_000, ...args });
  return {
    hub,
    read,
    act,
    refusal: (tool: string, args = {}) => hub().fail(tool, { timeout_ms: 0, ...args }),
    status: (text: string) => act("qt_wait_for", { widget_id: "status", text }),
    property: async (widget_id: string, name: string) => (await read("qt_get_property", { widget_id, name })).value,
  };
}

/** Runs the tests on a QML file in each host. */
export function onHosts(hosts: Host[], file: string, tests: (app: ReturnType<typeof driving>, host: Host) => void) {
  describe.each(available(...hosts))("%s", (host) => {
    const inspect = host === "C++" ? "native" : "pyqt";
    tests(
      driving(() => ({ ...HOSTS[host](file), inspect })),
      host,
    );
  });
}
