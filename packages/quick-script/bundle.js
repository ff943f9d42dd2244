import { fileURLToPath } from "node:url";
import { transform } from "@swc/core";
import { build } from "esbuild";

/**
 * The Quick script as a function for a QML engine to evaluate. It is compiled down to ES5, which esbuild cannot do:
 * from Qt 6.8 on, the garbage collector frees the locals of a suspended generator, and the application then crashes.
 * The likely cause is how their frame is kept:
 * https://github.com/qt/qtdeclarative/blob/9c6e77d6c000fe24c3f2b03e9aa6da07f106c6d1/src/qml/jsruntime/qv4generatorobject.cpp#L69-L82
 */
export async function bundleQuickScript() {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
    entryPoints: ["src/index.ts"],
    write: false,
    bundle: true,
    target: "es2018",
    format: "esm",
    logLevel: "warning",
  });
  const { code } = await transform((outputFiles[0]?.text ?? "").replace(/^export \{[^}]*\};$/m, ""), {
    swcrc: false,
    isModule: false,
    jsc: { target: "es5", loose: true, assumptions: { iterableIsArray: true } },
  });
  // Such a body is moved above the variables that it uses, and Qt 6 would warn of each in the application's log.
  // https://github.com/qt/qtdeclarative/blob/v6.7.2/src/qml/compiler/qv4codegen.cpp#L41-L49
  const loop = /var [\w, ]*_loop\d* = function.*\n.*/.exec(code);
  if (loop) throw new Error(`A loop of the Quick script makes a closure. Use forEach or a function:\n${loop[0]}`);
  // In code that is evaluated, the engine caches no lookup, which halves its speed. In a QML file it does.
  // https://github.com/qt/qtdeclarative/blob/v6.7.2/src/qml/jsruntime/qv4script.cpp#L91-L92
  const qml = `import QtQuick 2.0\nQtObject { function load(host, prefix) {\n${code}return start(host, prefix);\n} }`;
  const loaded = `Qt.createQmlObject(${JSON.stringify(qml)}, Qt.application, "qrc:/qt-mcp-hub/quick-script.qml")`;
  return `(function (host, prefix) { return ${loaded}.load(host, prefix); })`;
}
