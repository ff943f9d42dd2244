import { join } from "node:path";
import type { LaunchRequest } from "@qt-mcp-hub/protocol";
import { PROJECT } from "./client.ts";
import { compile } from "./compile.ts";

type Launch = () => Promise<LaunchRequest>;

function source(path: string): string {
  return join(PROJECT, "tests/conformance/apps", path);
}

function python(binding: string): Launch {
  return async () => ({ command: source("python/conformance.py"), args: [binding], inspect: "pyqt" });
}

function cpp(widgets: string): Launch {
  return async () => ({
    command: await compile(source("cpp/conformance.cpp"), { packages: [widgets] }),
  });
}

/** The arguments of `hub_launch` for each build of the conformance application. */
export const BUILDS = {
  PyQt5: python("PyQt5"),
  PyQt6: python("PyQt6"),
  PySide6: python("PySide6"),
  "C++ widgets": cpp("Qt6Widgets"),
  "C++ on Qt 5": cpp("Qt5Widgets"),
  "QML in PySide6": async () => ({
    command: source("qml/run.py"),
    args: ["PySide6", source("qml/conformance.qml")],
    inspect: "pyqt",
  }),
  QML: async () => ({ command: source("qml/conformance.qml") }),
  "QML on Qt 5": async () => ({
    command: "/usr/lib/qt5/bin/qml",
    args: [source("qml/conformance.qml")],
    // As Qt 6 has by default.
    env: { QT_QUICK_CONTROLS_STYLE: "Fusion" },
  }),
} satisfies Record<string, Launch>;

export type Build = keyof typeof BUILDS;
