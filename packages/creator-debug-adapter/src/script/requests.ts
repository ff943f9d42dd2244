// What can be checked of a script's breakpoint before any application has it.
import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { HubError } from "@qt-mcp-hub/protocol";
import type { BreakpointRequest } from "../breakpoints.ts";
import { isFor, isOnlyFor } from "../languages.ts";
import { checkJavaScript } from "../qml/expressions.ts";

/** A relative path stands for the end of any loaded file's path, unless it starts with `./` or `../`. */
export function scriptPath(file: string): string {
  const path = /^\.\.?[\\/]/.test(file) && existsSync(file) ? resolve(file) : file.replace(/^(\.\.?[\\/])+/, "");
  if (isAbsolute(path) && !existsSync(path)) throw new HubError("NOT_FOUND", `There is no file ${path}.`);
  return path;
}

export async function checkScriptRequest(request: BreakpointRequest, allowCalls: boolean): Promise<void> {
  if (isFor("native")(request)) return;
  const types = ["fileAndLine", ...(isOnlyFor("python", request) ? ["function"] : []), "throw"];
  if (!types.includes(request.type)) {
    throw new HubError("UNSUPPORTED", `A ${request.language} breakpoint's type is one of ${types.join(", ")}.`);
  }
  if (!request.condition || !isOnlyFor("qml", request)) return;
  if (request.type === "throw") throw new HubError("UNSUPPORTED", "Qt cannot evaluate a condition at an exception.");
  await checkJavaScript(request.condition, allowCalls);
}
