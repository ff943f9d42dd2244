import { basename } from "node:path";
import { type RuntimeInfo, readProcessFile } from "@qt-mcp-hub/protocol";
import type { Look } from "./look.ts";

/** From the name of the loaded library, where the system tells. The probe does not. */
function qtVersionOf(pid: number | undefined): string | undefined {
  return pid === undefined
    ? undefined
    : /libQt6Core\.so\.(\d+\.\d+\.\d+)/.exec(readProcessFile(pid, "maps") ?? "")?.[1];
}

export async function runtimeInfo(look: Look): Promise<RuntimeInfo> {
  const values = await look.read(
    await look.application(),
    ...[
      "applicationName",
      "organizationName",
      "applicationVersion",
      "platformName",
      "applicationFilePath",
      "arguments",
    ],
  );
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
    entrypoint: basename(executable).startsWith("qml") ? qmlFile : undefined,
    screens: described.flatMap((screen) =>
      screen ? [{ ...screen.rect("geometry"), scale: screen.number("devicePixelRatio") }] : [],
    ),
  };
}
