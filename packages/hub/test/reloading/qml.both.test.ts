import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile, inProject, startHub } from "../../../../tests/support/hub.ts";
import { buildResources, OFFSCREEN, project } from "./support.ts";

const HAS_QT_5 = process.env.QT_MCP_LAB !== "testing";
const panel = `import QtQuick 2.15
import "words.js" as Words
Column {
    width: 200; height: 100; Component.onDestruction: console.warn("deleted at", count)
    property int count: 0
    Caption { objectName: "status"; text: Words.greeting() + " " + count; visible: !/qtmcp/.test(Qt.resolvedUrl("a.png")) }
    Text { text: "Add"; MouseArea { anchors.fill: parent; onClicked: count += 1 } }
}
`;
const FILES = {
  "ui/Main.qml": "import QtQuick.Window 2.15\nWindow {\n    visible: true; width: 200; height: 100\n    Panel {}\n}\n",
  "ui/Panel.qml": panel,
  "ui/Caption.qml": "import QtQuick 2.15\nText {}\n",
  "ui/words.js": 'function greeting() { return "hello" }\n',
};
const QRC = `<RCC><qresource prefix="/app">
<file alias="Main.qml">ui/Main.qml</file><file alias="Panel.qml">ui/Panel.qml</file><file alias="words.js">ui/words.js</file>
<file alias="Caption.qml">ui/Caption.qml</file>
</qresource></RCC>`;

const python = (binding, load) => `import sys
from ${binding} import QtCore, QtGui, QtQml, QtQuick
app = QtGui.QGuiApplication(sys.argv)
QtCore.QResource.registerResource("ui.rcc")
${load}
app.exec()
`;
const engine = (url) => `engine = QtQml.QQmlApplicationEngine()
engine.objectCreated.connect(lambda root, _url: root is None and app.quit())
engine.load(QtCore.QUrl("${url}"))
if not engine.rootObjects():
    sys.exit(1)`;
const VIEW = 'view = QtQuick.QQuickView()\nview.setSource(QtCore.QUrl.fromLocalFile("ui/Panel.qml"))\nview.show()';

async function withCpp(app, qt = "Qt6") {
  const source = inProject("packages/hub/test/reloading/fixtures/loader.cpp");
  copyFileSync(source, join(app.folder, "loader.cpp"));
  copyFileSync(await compile(source, { packages: [`${qt}Qml`, `${qt}Gui`] }), join(app.folder, "loader"));
  return "./loader";
}

const script = (text) => (app) => {
  app.write("main.py", text);
  return "main.py";
};
const PROGRAMS = {
  "the qml program": () => "ui/Main.qml",
  "the qml program with an item as root": () => "ui/Panel.qml",
  "C++ with resources": withCpp,
  ...(HAS_QT_5 && { "C++ on Qt 5 with resources": (app) => withCpp(app, "Qt5") }),
  "PySide6 with resources": script(python("PySide6", engine("qrc:/app/Main.qml"))),
  "PyQt5 with resources": script(python("PyQt5", engine("qrc:/app/Main.qml"))),
  "PyQt6 with a QQuickView": script(python("PyQt6", VIEW)),
};

async function running(prepare, files = {}) {
  const app = await project({ ...FILES, "ui.qrc": QRC, ...files });
  buildResources(app.folder);
  await app.launch(await prepare(app));
  await app.shows("hello 0");
  return app;
}

test.each(Object.entries(PROGRAMS))("%s: edits show at once, and an error changes nothing", async (_name, prepare) => {
  const { click, shows, edit, logged, reload, refusal } = await running(prepare);
  await click("Add");
  expect(await reload()).toMatchObject({ reloaded: [], state_lost: "none" });

  edit("ui/Panel.qml", "count += 1", "count += 10; colour: 1 } Nonsense {");
  expect(await refusal()).toMatchObject({
    code: "INVALID_STATE",
    message: expect.stringMatching(/^ui\/Panel.qml:7: /),
  });
  edit("ui/Panel.qml", "; colour: 1 } Nonsense {", "");
  edit("ui/words.js", '"hello" }', '"welcome" ]');
  expect(await refusal()).toMatchObject({ message: expect.stringMatching(/^ui\/words.js:1: /) });
  await click("Add");
  await shows("hello 2");

  edit("ui/words.js", "]", "}");
  const reply = await reload();
  expect(reply.reloaded.sort()).toEqual(["ui/Panel.qml", "ui/words.js"]);
  expect(reply.state_lost).toContain("created again");
  expect(reply.windows).toHaveLength(1);
  expect(reply.note).toBeUndefined();
  await logged("deleted at 2");
  await click("Add");
  await shows("welcome 10");

  edit("ui/words.js", "welcome", "hello");
  expect((await reload()).reloaded).toEqual(["ui/words.js"]);
  await click("Add");
  await shows("hello 10");
});

test("a root that cannot be made leaves the old window, and the Python edit beside it is taken back", async () => {
  const main = python("PySide6", `def word():\n    return 1\n${engine("ui/Main.qml")}`);
  const { edit, refusal, reload, shows } = await running(script(main));
  edit("main.py", "return 1", "return 2");
  edit("ui/Main.qml", "Panel {}", "Panel {}\n    required property int missing");
  expect(await refusal()).toMatchObject({ message: expect.stringMatching(/^ui\/Main.qml:5: Required property/) });
  await shows("hello 0");
  edit("ui/Main.qml", "required ", "");
  expect((await reload()).reloaded).toEqual(["word (main.py:5)", "ui/Main.qml"]);
});

test.each(["PyQt6", "the qml program"])("%s: if one root cannot be made, no other is replaced", async (host) => {
  const other = 'import QtQuick.Window 2.15\nWindow { visible: true; title: "Other" }';
  const app = await project({ ...FILES, "ui/Other.qml": other });
  app.write("main.py", python("PyQt6", `${engine("ui/Main.qml")}\nengine.load("ui/Other.qml")`));
  if (host === "PyQt6") await app.launch("main.py");
  else await app.launch("/usr/lib/qt6/bin/qml", { args: ["ui/Main.qml", "ui/Other.qml"] });
  await app.click("Add");
  app.edit("ui/words.js", "hello", "welcome");
  app.edit("ui/Other.qml", "visible", "required property int missing; visible");
  expect(await app.refusal()).toMatchObject({ message: expect.stringContaining("old objects stay") });
  await app.shows("hello 1");
  expect((await app.call("qt_list_windows")).windows).toHaveLength(2);
});

test("a view keeps its root if the new one could not be made, and other edited files are named", async () => {
  const load = VIEW.replace("view.setSource", 'view.setInitialProperties({"count": 0})\nview.setSource');
  const { click, edit, refusal, reload, shows, write } = await running(script(python("PySide6", load)));
  await click("Add");
  edit("ui/Panel.qml", "property int count: 0", "required property int count\n    required property int missing");
  expect(await refusal()).toMatchObject({
    message: expect.stringMatching(/^ui\/Panel.qml:6: Required property missing/),
  });
  await shows("hello 1");
  edit("ui/Panel.qml", "required property int missing", "// required property int missing");
  const others = ["form.ui", "page.js", "plugin.py"];
  for (const name of others) write(name, "");
  const { reloaded, not_loaded } = await reload();
  expect([reloaded, not_loaded.sort()]).toEqual([["ui/Panel.qml"], others]);
  await shows("hello 0");
});

test("an item that QML passed to the program outlives a reload, and the reply says what it still does", async () => {
  const keeper = `class Keeper(QtCore.QObject):
    @QtCore.pyqtSlot(QtCore.QObject, result=str)
    def first(self, item):
        self.setObjectName(item.objectName())
        return vars(self).setdefault("item", item).objectName()
keeper = Keeper()
${engine("ui/Main.qml").replace("engine.load", 'engine.rootContext().setContextProperty("keeper", keeper)\nengine.load')}`;
  const watcher = 'property string seen: keeper.objectName; onSeenChanged: console.warn("old code saw", seen)';
  const { click, edit, logged, reload, shows } = await running(script(python("PyQt6", keeper)), {
    "ui/Panel.qml": panel.replace(
      "count += 1",
      `{ objectName = String(count + 5); count = keeper.first(this) } ${watcher}`,
    ),
  });
  await click("Add");
  edit("ui/Panel.qml", "count: 0", "count: 1");
  edit("ui/Panel.qml", "old code", "new code");
  expect((await reload()).note).toMatch(/main.py:6.* stays alive.* still run the old code/);
  await click("Add");
  await shows("hello 5");
  await logged("old code saw 6");
});

test("a singleton, and a root that the program holds on to, are refused", async () => {
  const main = python("PyQt6", `${engine("ui/Main.qml")}\nroot = engine.rootObjects()[0]`);
  const { edit, refusal } = await running(script(main), {
    "ui/Theme.qml": "pragma Singleton\nimport QtQml\nQtObject {}",
  });
  edit("ui/Theme.qml", "{}", "{ }");
  expect(await refusal()).toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringMatching(/^ui\/Theme.qml:1: It is a singleton/),
    others: [expect.stringMatching(/^main.py:10: It takes QML's root object/)],
  });
});

test("an item that the program finds in a view or can be passed is refused, since Qt deletes it", async () => {
  const finder = 'item = view.findChild(QtCore.QObject, "status")';
  const keeper = `class Keeper(QtCore.QObject):
    @QtCore.pyqtSlot(result=QtCore.QObject)
    def give(self):
        return self
    @QtCore.pyqtSlot(
        QtQuick.QQuickItem)
    def keep(self, item):
        self.item = item`;
  const { edit, refusal, shows } = await running(script(python("PyQt6", `${VIEW}\n${finder}\n${keeper}`)));
  edit("ui/words.js", "hello", "welcome");
  expect(await refusal()).toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringMatching(/^main.py:8: It takes.*hub_restart with replay: true/),
    others: [expect.stringMatching(/^main.py:13: QML can pass an item/)],
  });
  await shows("hello 0");
});

test("so is an item that the program takes out of a value", async () => {
  const { edit, refusal } = await running(script(python("PyQt6", `${VIEW}\nunpack = lambda value: value.toQObject()`)));
  edit("ui/words.js", "hello", "welcome");
  expect((await refusal()).message).toMatch(/^main.py:8: QML can pass an item/);
});

/** It counts the clock's single steps, and not its jumps, since waiting for a core makes no stall. */
const slowPanel = panel.replace(
  "count += 1",
  "{ for (let ms = 0, last = 0; ms < 200; ms += last + 1 === (last = Date.now())); }",
);
const PROFILE = { steps: [{ action: "click", locator: { text: "Add" } }] };

test.each(HAS_QT_5 ? ["Qt6", "Qt5"] : ["Qt6"])(
  "%s: a profile names the source of a file that is built in",
  async (qt) => {
    const { call } = await running((app) => withCpp(app, qt), { "ui/Panel.qml": slowPanel });
    expect((await call("qt_perform", PROFILE.steps[0])).blocked_ms).toBeGreaterThan(100);
    const { functions, stalls } = await call("qt_profile", PROFILE);
    expect(functions[0]).toMatchObject({ function: "handler onClicked", at: "ui/Panel.qml:7" });
    expect(stalls).toMatchObject([{ step: 0, at: "ui/Panel.qml:7" }]);
  },
);

test("an attached program's stall is told, without QML's names, and its QML reloads", async () => {
  const app = await project({ ...FILES, "ui.qrc": QRC, "ui/Panel.qml": slowPanel });
  buildResources(app.folder);
  await app.attach(await withCpp(app));
  expect(await app.call("qt_profile", PROFILE)).toMatchObject({
    stalls: [{ step: 0 }],
    note: expect.stringContaining("hub_launch"),
  });
  app.edit("ui/words.js", "hello", "welcome");
  app.edit("ui/Panel.qml", "count: 0", "count: 7");
  await app.reload();
  await app.shows("welcome 7");
});

test("a restart warns of edited QML that a Python program has in its resources", async () => {
  const { call, edit } = await running(PROGRAMS["PySide6 with resources"]);
  expect(await call("hub_restart", { timeout_ms: 50_000 })).not.toHaveProperty("warning");
  edit("ui/words.js", "hello", "welcome");
  expect((await call("hub_restart", { timeout_ms: 50_000 })).warning).toContain("older than ui/words.js");
});

test("with no project, a reload and a restart say that they did not look for edited C++", async () => {
  const app = await project({ ...FILES, "ui.qrc": QRC });
  buildResources(app.folder);
  const hub = await startHub({ cwd: app.folder, env: { HOME: app.folder } });
  const command = join(app.folder, await withCpp(app));
  await hub.call("hub_launch", { command, cwd: app.folder, env: OFFSCREEN, timeout_ms: 50_000 });
  for (const tool of ["hub_reload", "hub_restart"])
    expect((await hub.call(tool, { timeout_ms: 50_000 })).text).toContain("No project is known");
});

test("edited C++ is refused, and a restart warns of it", async () => {
  const { call, edit, refusal, write, reload } = await running(withCpp);
  write("tools/other.cpp", "int main() {}");
  write("tools/Other.qml", "import QtQml\nQtObject {}");
  expect(await reload()).toMatchObject({ reloaded: [], not_loaded: ["tools/Other.qml"] });
  expect(await call("hub_restart", { timeout_ms: 50_000 })).not.toHaveProperty("warning");
  edit("loader.cpp", "return 1", "return 2");
  expect(await refusal()).toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringMatching(/^loader.cpp: .*Build/),
  });
  expect((await call("hub_restart", { replay: true, timeout_ms: 50_000 })).warning).toContain("older than loader.cpp");
});
