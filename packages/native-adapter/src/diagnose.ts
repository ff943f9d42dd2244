import { basename } from "node:path";
import { type CommandLine, type Finding, messageOf, qtAmong, type SharedQt } from "@qt-mcp-hub/protocol";
import { findCompiler } from "./build/compiler.ts";
import { installAdvice, installedQts, releaseName } from "./build/headers.ts";
import { PLUGIN_OPTION } from "./options.ts";
import { hasLinkedBridge, hasStaticQt, identifyProgram } from "./start/program.ts";
import { pluginAdvice, type Services, staticQtError, usesPlugin } from "./start/start.ts";

function judge(subject: string, name: string, qt: SharedQt, { bridges }: Services): Finding {
  try {
    const choice = bridges.choose(name, qt);
    const detail =
      "folder" in choice
        ? `the native bridge in ${choice.folder}`
        : `the native bridge, which the first launch builds with ${findCompiler()} and the headers of Qt ${releaseName(choice)} in ${choice.includeFolder}`;
    return { subject, status: "ok", detail };
  } catch (error) {
    return { subject, status: "missing", detail: "no bridge", fix: messageOf(error) };
  }
}

function judgePlugin(subject: string, { hub }: Services): Finding {
  const folder = hub.option(PLUGIN_OPTION.flag);
  if (folder === undefined) return { subject, status: "missing", detail: "no bridge", fix: pluginAdvice(hub) };
  return { subject, status: "ok", detail: `the native bridge, as the plugin in ${folder}` };
}

function judgeMachine(services: Services): Finding[] {
  const subject = "C++ and QML";
  if (usesPlugin(services.hub)) return [judgePlugin(subject, services)];
  const findings = installedQts()
    .flatMap((libraries) => qtAmong(libraries) ?? [])
    .filter((qt, index, all) => all.findIndex(({ path }) => path === qt.path) === index)
    .map((qt) => judge(`${subject} on Qt ${qt.version}`, "Such a program", qt, services));
  if (findings.length === 0) {
    const ready = services.bridges.builds().map((build) => `Qt ${releaseName(build)} and later`);
    if (ready.length > 0) return [{ subject, status: "ok", detail: `the native bridge, for ${ready.join(", and ")}` }];
    return [{ subject, status: "missing", detail: "no Qt is installed", fix: installAdvice(6) }];
  }
  // Many machines have a second Qt that nobody develops with.
  const some = findings.some(({ status }) => status === "ok");
  return findings.map((finding) => (some && finding.status !== "ok" ? { ...finding, status: "warning" } : finding));
}

export async function diagnose(services: Services, command?: CommandLine): Promise<Finding[]> {
  if (!command) return judgeMachine(services);
  const subject = basename(command.executable);
  const program = await identifyProgram(command);
  if (program.kind === "python") return [];
  if (program.kind === "wrapper") {
    const detail = "it starts another program, which gets the bridge that fits once it runs";
    return [{ subject, status: "ok", detail }, ...judgeMachine(services)];
  }
  if (await hasLinkedBridge(command.executable)) return [{ subject, status: "ok", detail: "its own linked bridge" }];
  if (usesPlugin(services.hub)) return [judgePlugin(subject, services)];
  if (program.kind === "qt") return [judge(`${subject} (Qt ${program.qt.version})`, "It", program.qt, services)];
  const fix = (await hasStaticQt(command.executable))
    ? staticQtError("It", services.hub).message
    : 'It is not linked against Qt. If it starts or loads a Qt program, launch it with inspect "native".';
  return [{ subject, status: "missing", detail: "no bridge", fix }];
}
