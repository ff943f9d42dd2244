import { compile, inProject } from "../support/hub.ts";

const app = (path: string) => inProject("tests/conformance/apps", path);
const python = (binding: string) => async () => ({
  command: app("python/conformance.py"),
  args: [binding],
  inspect: "pyqt",
});

/** The arguments of `hub_launch` for each build, in the order of the table's columns. */
export const BUILDS = {
  PyQt5: python("PyQt5"),
  PyQt6: python("PyQt6"),
  PySide6: python("PySide6"),
  "C++ widgets": async () => ({ command: await compile(app("cpp/conformance.cpp"), { packages: ["Qt6Widgets"] }) }),
  QML: async () => ({ command: app("qml/conformance.qml") }),
};

export type Build = keyof typeof BUILDS;
