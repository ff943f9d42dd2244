import { readlink } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { type RuntimeInfo, readProcessFile } from "@qt-mcp-hub/protocol";
import type { Look } from "./look.ts";
import { Values } from "./values.ts";

/** From the name of the loaded library, where the system tells. The probe does not. */
function qtVersionOf(pid: number | undefined): string | undefined {
  return pid === undefined
    ? undefined
    : /libQt6Core\.so\.(\d+\.\d+\.\d+)/.exec(readProcessFile(pid, "maps") ?? "")?.[1];
}

async function inWorkingDirectory(pid: number | undefined, path: string): Promise<string> {
  const directory = await readlink(`/proc/${pid}/cwd`).catch(() => undefined);
  return directory === undefined ? path : resolve(directory, path);
}

export async function runtimeInfo(look: Look): Promise<RuntimeInfo> {
  // All of them, since an application names the version of its UI in a dynamic property.
  const values = new Values(await look.probe.properties.readOne(await look.application(), undefined, look.operation));
  const executable = values.text("applicationFilePath");
  const args = values.all.get("arguments")?.value;
  const qmlFile = Array.isArray(args) ? args.map(String).find((each) => each.endsWith(".qml")) : undefined;
  const screens = (await look.children()).filter(({ className }) => className === "QScreen");
  const described = await look.readAll(screens, ["geometry", "devicePixelRatio"]);
  return {
    name: values.text("applicationName") || undefined,
    organization: values.text("organizationName") || undefined,
    version: values.text("applicationVersion") || undefined,
    binding: "Qt",
    qtVersion: qtVersionOf(look.memory.app.pid),
    platform: values.text("platformName") || undefined,
    executable: executable || undefined,
    entrypoint:
      qmlFile && basename(executable).startsWith("qml")
        ? await inWorkingDirectory(look.memory.app.pid, qmlFile)
        : undefined,

    schemaVersion: values.text("ui_schema_version") || undefined,
    screens: described.flatMap((screen) =>
      screen ? [{ ...screen.rect("geometry"), scale: screen.number("devicePixelRatio") }] : [],
    ),
  };
}
