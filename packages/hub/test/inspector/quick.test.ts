import { beforeAll, expect, test } from "vitest";
import { inProject, sharedHub } from "../../../../tests/support/hub.ts";
import { detailsOf, openSocket, sees } from "./support.ts";

const hub = sharedHub();
const command = inProject("tests/conformance/apps/qml/conformance.qml");
beforeAll(() => hub().call("hub_launch", { command, timeout_ms: 50_000 }));

test("the scene graph's ids and the agent's picture are the same after the page has read the window", async () => {
  const look = async () => [
    (await hub().call("gammaray_list_scenegraph_nodes", { depth: 4 })).outline,
    (await hub().call("qt_capture_widget", { locator: { role: "menubar" } })).images[0],
  ];
  const before = await look();
  expect(before[0]).toContain("\n");
  const viewer = await openSocket(hub());
  await sees(viewer, "File");
  const { properties } = await detailsOf(
    viewer,
    viewer.state.tree.nodes.find((node) => node.role === "menubar"),
  );
  expect(properties.map((property) => property.name)).toContain("width");
  expect(await look()).toEqual(before);
});

test("a dialog that is drawn inside its window is a layer of the tree, with its place and a locator", async () => {
  await hub().call("qt_trigger_action", { text: "Ask" });
  const viewer = await openSocket(hub());
  await sees(viewer, "Cancel");
  const { nodes, windows } = viewer.state.tree;
  expect([windows.length, nodes.filter((node) => node.depth === 0).map((node) => node.role)]).toEqual([
    1,
    ["window", "dialog"],
  ]);
  const [cancel, ...repeated] = nodes.filter((node) => node.caption === "Cancel");
  expect(repeated).toEqual([]);
  const { locator, id } = await detailsOf(viewer, cancel);
  const { data } = await hub().call("qt_get_widget", { locator: JSON.parse(locator), compact: false });
  expect(data.id).toBe(id);
  for (const [side, length] of Object.entries(cancel.box)) expect(Math.round(length)).toBe(data.rect[side]);
});
