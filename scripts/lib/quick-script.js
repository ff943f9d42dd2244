import { fileURLToPath } from "node:url";
import { transform } from "@swc/core";
import { build } from "esbuild";

/**
 * The Quick script as a function for a QML engine to evaluate. It is compiled down to ES5, which esbuild cannot do:
 * from Qt 6.8 on, the garbage collector frees the locals of a suspended generator, and the application then crashes.
 */
export async function bundleQuickScript() {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL("../../packages/quick-script", import.meta.url)),
    entryPoints: ["src/index.ts"],
    write: false,
    bundle: true,
    target: "es2016",
    globalName: "script",
    logLevel: "warning",
  });
  const { code } = await transform(outputFiles[0]?.text ?? "", {
    swcrc: false,
    isModule: false,
    jsc: { target: "es5", loose: true, assumptions: { iterableIsArray: true } },
  });
  return `(function (host, prefix) {\n${code}return script.start(host, prefix);\n})`;
}
