import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../tests/support/hub.ts";
import { diagnoseQml } from "../src/qml/diagnose.ts";
import { stoppingLine } from "../src/qml/lines.ts";

test.for([
  ["import QtQuick.Controls 2.15", undefined],
  ["    Rectangle {", undefined],
  ["    Behavior on x { NumberAnimation { duration: 200 } }", undefined],
  ['    Text { id: label; text: qsTr("a; b = c()"); horizontalAlignment: Text.AlignLeft }', undefined],
  ["    readonly property real ratio: 0.5 // half()", undefined],
  ["    property alias text: label.text", undefined],
  ["    required property string name", undefined],
  ["    })", undefined],
  ["    width: parent.width", 1],
  ["    property int twice: 2 * count", 1],
  ['    Button { text: "Go"; onClicked: go() }', 1],
  ["        if (ready) {", 1],
  ["        items.forEach(function (item) {", 1],
  ["        return", 1],
  ["    function total(extra: int): int {", 3],
  ["    onClicked: (mouse) => {", 3],
  ["    onClicked: {", 3],
] as const)("%s", ([text, line]) => {
  expect(stoppingLine([text, "  /* a comment */", "  run()"], 1)).toBe(line);
});

test("doctor names the package of the missing plugins", () => {
  expect(diagnoseQml()).toMatchObject([{ status: "ok" }, { status: "ok" }]);
  const folder = scratchFolder();
  writeFileSync(join(folder, "libQt6Qml.so.6"), "");
  expect(diagnoseQml([folder])).toMatchObject([{ fix: expect.stringContaining("qt6-qmltooling-plugins") }]);
});
