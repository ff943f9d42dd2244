// Flows and their pictures are written only inside the project.
import { existsSync, lstatSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { HubError, messageOf } from "@qt-mcp-hub/protocol";
import { currentProject, isInside, noProjectError } from "../files/project.ts";

function exists(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

/** With every link followed, as far as the path exists. */
export function realPathOf(path: string): string {
  return exists(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

function unwritable(path: string, error: unknown): HubError {
  return new HubError("INVALID_ARGUMENT", `${path} cannot be written: ${messageOf(error)}. Try another path.`);
}

/** Where a file would really be written. Throws if that is outside the project. */
export function placeOf(path: string): string {
  let real: string;
  try {
    real = realPathOf(resolve(path));
  } catch (error) {
    throw unwritable(path, error);
  }
  const root = currentProject();
  if (root === undefined) throw noProjectError("Flows are saved inside the project");
  if (isInside(root, real)) return real;
  throw new HubError("PERMISSION_DENIED", `${path} leads outside the project ${root}. Give a path inside it.`);
}

/** Whole or not at all. */
export function writeInside(path: string, content: string | Buffer, overwrite: boolean): void {
  const file = placeOf(path);
  if (!overwrite && exists(file)) {
    throw new HubError("INVALID_STATE", `${path} exists. Pass overwrite=true to replace it, or give another path.`);
  }
  const partial = join(dirname(file), `.${process.pid}-${Date.now()}.partial`);
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, content, { flag: "wx" });
    renameSync(partial, file);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    throw unwritable(path, error);
  }
}
