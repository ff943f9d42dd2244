// How `hub_attach` reaches a bridge: in a process of this machine, or at the end of a tunnel.
import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  type Application,
  type BridgeAddress,
  type Declined,
  type Hub,
  HubError,
  headOf,
  type Injection,
  inject,
  launchFailed,
  MAX_WAIT_MS,
  messageOf,
} from "@qt-mcp-hub/protocol";
import { bridges } from "./bridges.ts";
import { isCurrent } from "./discovery.ts";
import { joinBridge } from "./join.ts";
import { type BridgeRecord, parseRecord, readNote, readRecord, sharedRecordFolder, watchFor } from "./wire/records.ts";

const RECORD_BYTES = 8_192;

/** Joins the bridge that already runs in the process, whichever of the two it is. Resolves to whether there is one. */
export async function joinRunningBridge(app: Application, pid: number): Promise<boolean> {
  const record = readRecord(sharedRecordFolder(), pid);
  if (!record || !(await isCurrent(record))) return false;
  joinBridge(app, record);
  return true;
}

/** The injected code must start a bridge that writes its record, or its failure, into `sharedRecordFolder()`. */
export async function injectBridge(
  hub: Hub,
  app: Application,
  injection: Injection,
  signal: AbortSignal,
): Promise<Declined | undefined> {
  const { pid } = injection;
  const folder = sharedRecordFolder();
  const stale = readRecord(folder, pid);
  const note = `${pid}.failed`;
  rmSync(join(folder, note), { force: true });
  const problem = await inject(hub, app, injection, signal);
  if (problem !== undefined) return { declined: problem };

  const outcome = await watchFor(folder, signal, () => {
    const record = readRecord(folder, pid);
    return record && record.token !== stale?.token ? record : readNote(folder, note) || undefined;
  });
  if (typeof outcome === "string") return { declined: `The bridge could not start in process ${pid}. ${outcome}` };
  return void joinBridge(app, outcome);
}

function recordAt({ port, tokenFile }: BridgeAddress): BridgeRecord {
  const text = headOf(tokenFile, RECORD_BYTES);
  // Only a record's token is ever sent, so that no other file's content can be.
  const record = parseRecord(text.replace(/^\uFEFF/, ""), "");
  if (record) return { ...record, port, remote: true };
  const problem = text === "" ? "cannot be read, or is empty" : "is not a bridge's record in UTF-8";
  throw new HubError(
    "INVALID_ARGUMENT",
    `token_file ${tokenFile} ${problem}. Copy pyqt-runtime-mcp/bridge.json from the temp folder of the application's machine.`,
  );
}

/** The application has no pid here, and is forgotten when its bridge can no longer be reached. */
export async function joinAt(hub: Hub, address: BridgeAddress, signal: AbortSignal): Promise<Application> {
  const record = recordAt(address);
  const known = hub.applications().find((app) => !app.exit && bridges.get(app)?.record.token === record.token);
  if (known) return known;
  const app = hub.register({ name: record.name, origin: "attached" });
  try {
    app.logGap = "The bridge keeps its log in a file on the application's machine, which the hub cannot read.";
    const bridge = joinBridge(app, { ...record, folder: app.directory }, () => void hub.remove(app));
    await bridge.connect({ signal, timeoutMs: MAX_WAIT_MS });
    return app;
  } catch (error) {
    await hub.remove(app);
    signal.throwIfAborted();
    const reason = /\((.+)\)/.exec(messageOf(error))?.[1] ?? messageOf(error);
    throw launchFailed(
      "connect",
      `No bridge at port ${record.port} takes the token in ${address.tokenFile} (${reason}). Check the tunnel, and copy the file again: each run of the application has a new token.`,
    );
  }
}
