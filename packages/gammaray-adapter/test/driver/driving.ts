import { beforeAll } from "vitest";
import { inProject, sharedHub } from "../../../../tests/support/hub.ts";

export const fixture = (name: string) => inProject("packages/gammaray-adapter/test/driver/fixtures", name);

/** One application for all tests of a file. Actions get a patience that only a failure uses up. */
export function driving(launch: () => Promise<object> | object) {
  const hub = sharedHub();
  beforeAll(async () => {
    await hub().call("hub_launch", await launch());
  });
  const act = async (tool: string, args = {}) => (await hub().call(tool, { timeout_ms: 30_000, ...args })).data;
  return { hub, act, status: (text: string) => act("qt_wait_for", { widget_id: "status", text }) };
}
