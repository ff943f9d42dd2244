// Applications that no installed probe fits.
import { cpSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { linkedLibraries } from "@qt-mcp-hub/protocol";
import { describe, expect, test } from "vitest";
import { scratchFolder, sharedHub, startHub } from "../../../tests/support/hub.ts";
import { QML } from "./support/probed.ts";
import { CLEAN, FAULTS, fixture, hasProbe, OFFSCREEN, PLANTED, placeOf } from "./support/scenes.ts";

const QML_5 = "/usr/lib/qt5/bin/qml";

/** The variables that give a program a copy of Qt of its own, as a wheel or an installer does. */
async function ownQt() {
  const core = (await linkedLibraries(QML, {})).find((library) => library.includes("libQt6Core"));
  const folder = scratchFolder();
  cpSync(realpathSync(core), join(folder, "libQt6Core.so.6"));
  return { LD_LIBRARY_PATH: folder };
}

describe.each([
  ["C++", { command: FAULTS }],
  ["Python", { command: fixture("qml_app.py") }],
])("%s with a Qt of its own", (_, launch) => {
  test("the bridge tells the problems and why an item is not seen, and other tools say why they cannot", async () => {
    const hub = await startHub({ env: OFFSCREEN });
    const { pid } = (await hub.call("hub_launch", { ...launch, env: await ownQt() })).data;
    const reason = expect.stringMatching(/libQt6Core\.so\.6, which the GammaRay probe .* was not built for/);
    for (const [widget_id, kind, name] of PLANTED) {
      const { id } = (await hub.call("qt_get_widget", { widget_id: name })).data;
      expect((await hub.call("gammaray_explain_item", { widget_id })).data, widget_id).toMatchObject({
        item: { source: placeOf(FAULTS, `id: ${widget_id}`) },
        seen: "no",
        causes: [{ kind, by: { id, name } }],
        note: reason,
      });
    }
    expect((await hub.call("gammaray_explain_item", { widget_id: "heading", name: "text" })).data).toMatchObject({
      seen: "yes",
      property: { value: "Dashboard" },
    });
    const { data } = await hub.call("gammaray_list_problems");
    expect(data.problems.map(({ kind }) => kind).sort()).toEqual(["binding_loop", "qml_warning", "qml_warning"]);
    expect(data.note).toEqual(reason);
    expect(await hub.fail("gammaray_list_scenegraph_nodes")).toMatchObject({ code: "UNSUPPORTED", message: reason });
    expect(hasProbe(pid)).toBe(false);
  });
});

describe("with one hub", () => {
  const hub = sharedHub({ env: OFFSCREEN });

  test("the bridge sees no fault in a clean scene, and sees what a popup covers", async () => {
    const env = await ownQt();
    await hub().call("hub_launch", { command: CLEAN, env });
    for (const [widget_id] of PLANTED) {
      expect((await hub().call("gammaray_explain_item", { widget_id })).data).toMatchObject({
        seen: "yes",
        causes: [],
      });
    }
    await hub().call("hub_stop");
    await hub().call("hub_launch", { command: fixture("layers.qml"), env });
    for (const [widget_id, name] of [
      ["underPopup", "sheet"],
      ["earlier", "later"],
      ["lower", "raised"],
      ["behind", "front"],
    ]) {
      const { causes } = (await hub().call("gammaray_explain_item", { widget_id })).data;
      expect(causes, widget_id).toMatchObject([{ kind: "covered", by: { name } }]);
      expect((await hub().call("gammaray_explain_item", { widget_id: name })).data.seen, name).toBe("yes");
    }
    await hub().call("hub_stop");
  });

  test.each([
    [QML, { left: "later.right", top: "parent.verticalCenter" }],
    [QML_5, { incomplete: expect.stringContaining("Qt 5") }],
  ])("%s: anchors are told", async (command, lines) => {
    await hub().call("hub_launch", { command, args: [fixture("layers.qml")], env: { QT_QUICK_BACKEND: "software" } });
    expect((await hub().call("gammaray_explain_item", { widget_id: "anchored" })).data.anchors).toEqual({
      leftMargin: 4,
      ...lines,
    });
    await hub().call("hub_stop");
  });

  test.each([
    ["a Qt of its own", async () => ({ command: CLEAN, env: await ownQt() }), "was not built for"],
    ["Qt 5", async () => ({ command: QML_5, args: [CLEAN] }), "the GammaRay probe needs Qt 6"],
    ["no Qt", async () => ({ command: "sleep", args: ["100"] }), "Qt"],
  ])("a launch that asks for a probe is refused before a program with %s starts", async (_, request, words) => {
    expect(await hub().fail("hub_launch", { ...(await request()), inspect: "gammaray" })).toMatchObject({
      code: "LAUNCH_FAILED",
      stage: "prepare",
      message: expect.stringContaining(words),
    });
  });
});
