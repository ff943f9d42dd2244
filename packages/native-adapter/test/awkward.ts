import { beforeAll, expect } from "vitest";
import { compile, inProject, sharedHub } from "../../../tests/support/hub.ts";

/** Only the stable root has Qt 5's headers. */
export const MAJORS = process.env.QT_MCP_LAB === "testing" ? [6] : [5, 6];

export const awkwardProgram = (major: number) =>
  compile(inProject("packages/native-adapter/test/fixtures/awkward.cpp"), { packages: [`Qt${major}Widgets`] });

/** One hub with one scene of fixtures/awkward.cpp, for the enclosing `describe`. */
export function awkwardScene(major: number, scene: string, env: object = {}) {
  const hub = sharedHub();
  let pid: number;
  beforeAll(async () => {
    const launch = { command: await awkwardProgram(major), args: [scene], env };
    pid = (await hub().call("hub_launch", launch)).data.pid;
  });
  async function call(tool: string, args: object = {}) {
    const { data, text } = await hub().call(tool, args);
    expect(data.ok, text).not.toBe(false);
    return data;
  }
  const wait = (args: object) => call("qt_wait_for", { timeout_ms: 30_000, ...args });
  return {
    hub,
    call,
    wait,
    pid: () => pid,
    click: (text: string) => call("qt_click", { locator: { text }, timeout_ms: 30_000 }),
    status: (text: string) => wait({ widget_id: "status", text }),
    cells: async (widget_id: string) => (await call("qt_query_model", { widget_id })).rows.map((row) => row.cells[0]),
  };
}
