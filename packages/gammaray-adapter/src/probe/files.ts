import type { Operation } from "@qt-mcp-hub/protocol";
import { arg } from "../wire/arguments.ts";
import { textOf } from "../wire/cells.ts";
import type { Connection } from "./connection.ts";
import { fileOf } from "./names.ts";

const BROWSER = "ResourceBrowserInterface";

/** The resource path, or else the file, of a QML URL. */
export function pathOfUrl(url: string): string {
  return fileOf(url).replace(/^qrc:\/*/, ":/");
}

/** Files and resources as the application sees them, by path. Those that it cannot read are left out. */
export async function download(
  connection: Connection,
  paths: readonly string[],
  operation: Operation,
): Promise<Map<string, Buffer>> {
  if (paths.length === 0) return new Map();
  const batch = connection.batch();
  for (const path of paths) batch.call(BROWSER, "downloadResource", arg.string(path), arg.string(path));
  const downloads = batch.emitted(BROWSER, "resourceDownloaded");
  await batch.send(operation);
  return new Map(
    downloads.value.flatMap(([path, content]) => (Buffer.isBuffer(content) ? [[textOf(path), content]] : [])),
  );
}
