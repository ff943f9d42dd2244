// Finding and clicking in a Qt Quick scene of 1,000 items, beside one read of its whole item tree.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAX_REPLY_TOKENS } from "@qt-mcp-hub/protocol";
import { HubClient } from "../lib/client.ts";
import { figure, interleave, report, time } from "./measure.ts";

const ROUNDS = 7;

/** A tile is four items, and so is a button. */
const scene = (tiles: number, buttons: number): string => `
import QtQuick
import QtQuick.Controls.Basic
Window {
    width: 800; height: 600; visible: true
    property int clicks: 0
    Flow {
        anchors.fill: parent
        Repeater {
            model: ${buttons}
            Button { objectName: "button" + index; text: "Order " + index; width: 80; height: 24; onClicked: clicks++ }
        }
        Repeater {
            model: ${tiles}
            Rectangle {
                objectName: "tile" + index
                width: 50; height: 30
                Rectangle { width: 4; height: 4; color: "teal" }
                Text { text: "Tile " + index }
                MouseArea { anchors.fill: parent }
            }
        }
    }
}`;

const folder = mkdtempSync(join(tmpdir(), "qt-bench-"));
const hub = await HubClient.start({ env: { TMPDIR: folder } });

async function launch(name: string, tiles: number, buttons: number): Promise<unknown> {
  const command = join(folder, `${name}.qml`);
  writeFileSync(command, scene(tiles, buttons));
  return (await hub.call("hub_launch", { command, display: "headless" })).data.app;
}

/** Times a search that must have exactly one match. */
function finding(app: unknown, locator: object): () => Promise<number> {
  return () =>
    time(async () => {
      const { data } = await hub.call("qt_find_widgets", { app, ...locator });
      if (data.count !== 1) throw new Error(`${JSON.stringify(locator)} has ${data.count} matches.`);
    });
}

async function clicking(app: unknown): Promise<() => Promise<number>> {
  const { id } = (await hub.call("qt_locate", { app, widget_id: "button3" })).data;
  return () => time(() => hub.call("qt_click", { app, widget_id: id }));
}

try {
  const app = await launch("large", 200, 50);
  const small = await launch("small", 5, 5);
  const byName = finding(app, { object_name: "tile120" });
  const first = await byName();
  let items: unknown;
  const [tree = 0, name = 0, button = 0, label = 0, click = 0, smallClick = 0] = await interleave(ROUNDS, [
    () =>
      time(async () => {
        items = (await hub.call("gammaray_list_quick_items", { app, max_tokens: MAX_REPLY_TOKENS })).outline.split(
          "\n",
        ).length;
      }),
    byName,
    finding(app, { role: "button", text: "Order 37" }),
    finding(app, { role: "label", text: "Tile 137" }),
    await clicking(app),
    await clicking(small),
  ]);
  const against = (what: string, value: number, atMost?: number): void =>
    report({
      name: `QML: ${what}, against a full tree read`,
      value: value / tree,
      unit: "×",
      goal: atMost === undefined ? undefined : { atMost },
      detail: `${figure(value)} ms against ${figure(tree)} ms for ${items} items`,
    });
  against("find by objectName", name, 0.5);
  against("the first find after launch, which reads the tree", first);
  against("find one of 50 buttons by role and text", button, 1.5);
  against("find one of 200 labels by role and text", label, 1.5);
  against("click by id", click);
  report({
    name: "QML: click by id among 1,000 items, against 40",
    value: click / smallClick,
    unit: "×",
    detail: `${figure(click)} ms against ${figure(smallClick)} ms`,
  });
} finally {
  await hub.close();
  rmSync(folder, { recursive: true, force: true });
}
