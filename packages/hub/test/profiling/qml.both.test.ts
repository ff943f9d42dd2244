import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inProject, PROJECT, scratchFolder, startHub } from "../../../../tests/support/hub.ts";

const EXAMPLE = "examples/stutters/stutters.qml";
const click = (text) => ({ action: "click", locator: { text } });

async function running(launch, cwd = PROJECT) {
  const hub = await startHub({ cwd });
  const call = async (tool, args = {}) => (await hub.call(tool, { timeout_ms: 50_000, ...args })).data;
  await call("hub_launch", launch);
  return call;
}

test.each(["threaded", "basic"])("a slow delegate is named, in the %s render loop", async (loop) => {
  const call = await running({ command: EXAMPLE, display: "headless", env: { QSG_RENDER_LOOP: loop } });
  // The second profile shows that the first left nothing behind.
  for (const steps of [[click("Fill")], JSON.stringify([click("Fill")])]) {
    const { stalls, functions, quick, trace } = await call("qt_profile", { steps, duration_ms: 1_000 });
    const price = { function: "price", at: `${EXAMPLE}:10` };
    expect(stalls).toContainEqual(expect.objectContaining({ step: 0, kind: "busy", ...price }));
    expect(functions[0]).toMatchObject({ ...price, runs: 12 });
    expect(functions).toContainEqual(
      expect.objectContaining({ function: "binding text", at: `${EXAMPLE}:46`, runs: 12 }),
    );
    expect(quick).toMatchObject({ render_loop: loop, created: [{ type: "Row", at: `${EXAMPLE}:43`, count: 12 }] });
    expect(quick.frames).toBeGreaterThan(0);
    expect(quick.bindings_run).toBeGreaterThanOrEqual(24);
    expect(readFileSync(trace, "utf8")).toContain('"handler onClicked"');
  }
});

test.each(["threaded", "basic"])("delegates that are made in the %s loop's polish make a slow frame", async (loop) => {
  const folder = scratchFolder();
  const source = readFileSync(inProject(EXAMPLE), "utf8");
  writeFileSync(
    join(folder, "late.qml"),
    source
      .replace("list.model = 12", "rows.append(Array(12).fill({ row: 1 }))")
      .replace("list.model = 0", "")
      .replace("list.forceLayout()", "")
      .replace("id: list", "id: list; model: ListModel { id: rows }"),
  );
  const call = await running({ command: "late.qml", display: "headless", env: { QSG_RENDER_LOOP: loop } }, folder);
  const wait = { action: "wait_for", locator: { text: "12.99" }, timeout_ms: 30_000 };
  const { quick, functions } = await call("qt_profile", { steps: [click("Fill"), wait], duration_ms: 1_000 });
  expect(quick.slow_frames).toBeGreaterThan(0);
  expect(quick.slowest[0]).toMatchObject({ sync_ms: expect.any(Number), render_ms: expect.any(Number) });
  expect(Math.max(...quick.slowest.map(({ polish_ms }) => polish_ms))).toBeGreaterThan(functions[0].own_ms / 2);
});

test.each(["PyQt5", "PyQt6", "PySide6"])("%s: a slow message handler does not deadlock the start", async (binding) => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, "main.py"),
    `import sys, time
from ${binding} import QtCore, QtGui, QtQml
# The debug service's thread logs as it starts. The sleep lets the GUI thread get ahead, as a busy machine can.
QtCore.qInstallMessageHandler(lambda *_: time.sleep(0.5))
app = QtGui.QGuiApplication([])
engine = QtQml.QQmlApplicationEngine()
engine.load(sys.argv[1])
app.exec()
`,
  );
  const env = { QT_QPA_PLATFORM: "offscreen", QT_QUICK_BACKEND: "software" };
  const call = await running({ command: "main.py", args: [inProject(EXAMPLE)], env }, folder);
  expect((await call("qt_profile", { steps: [click("Fill")] })).functions[0].function).toBe("price");
});

test.each(["PyQt5", "PySide6"])("%s: a slot that QML calls is blamed, and not its handler", async (binding) => {
  const folder = scratchFolder();
  writeFileSync(
    join(folder, "main.py"),
    `import time
from ${binding} import QtCore, QtGui, QtQml
class Backend(QtCore.QObject):
    @(getattr(QtCore, "Slot", None) or QtCore.pyqtSlot)()
    def fetch(self):
        time.sleep(0.5)
app = QtGui.QGuiApplication([])
engine, backend = QtQml.QQmlApplicationEngine(), Backend()
engine.rootContext().setContextProperty("backend", backend)
engine.load("main.qml")
app.exec()
`,
  );
  const source = readFileSync(inProject(EXAMPLE), "utf8");
  const late = "property int asked; property var answer: asked && backend.fetch()";
  writeFileSync(
    join(folder, "main.qml"),
    source.replace('status.text = "took 0 ms"', "backend.fetch()").replace(/\}\s*$/, `${late}\nobjectName: "top" }`),
  );
  const env = { QT_QPA_PLATFORM: "offscreen", QT_QUICK_BACKEND: "software" };
  const call = await running({ command: "main.py", env }, folder);
  const { stalls, functions, note } = await call("qt_profile", { steps: [click("Clean"), click("Fill")] });
  expect(stalls).toContainEqual(expect.objectContaining({ step: 0, kind: "wait", at: "main.py:6" }));
  expect(
    functions
      .slice(0, 2)
      .map(({ at }) => at)
      .sort(),
  ).toEqual(["main.py:6", "main.qml:10"]);
  expect(note ?? "").not.toMatch(/^\d{3,} ms/);

  const set = { action: "set_property", widget_id: "top", name: "asked", value: 1 };
  expect((await call("qt_profile", { steps: [set] })).note).toMatch(/^\d{3,} ms count for both/);
});
