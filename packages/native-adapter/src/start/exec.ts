import { setTimeout as delay } from "node:timers/promises";
import { pidsIn, sharedRecordFolder } from "@qt-mcp-hub/bridge-client";
import { allProcesses, type ExecPlan, environmentOf, messageOf } from "@qt-mcp-hub/protocol";
import { SOCKET_VARIABLE } from "./loader.ts";
import { hasLinkedBridge, identifyProgram } from "./program.ts";
import { addBridge, type Services } from "./start.ts";

const LINGER_MS = 5_000;
const LOOK_MS = 20;

/** A wrapper may end before the program that it left in the background has asked for its bridge. */
async function awaitBackgroundProgram(socket: string, isAnswering: () => boolean): Promise<void> {
  for (const end = performance.now() + LINGER_MS; isAnswering() || performance.now() < end; await delay(LOOK_MS)) {
    const left = allProcesses().filter((pid) => environmentOf(pid)[SOCKET_VARIABLE] === socket);
    if (left.length === 0 || pidsIn(sharedRecordFolder(), "json").some((pid) => left.includes(pid))) return;
  }
}

export async function prepareExec(plan: ExecPlan, services: Services): Promise<(() => Promise<void>) | undefined> {
  const { env, executable, warn } = plan;
  delete env.QT_MCP_RECORD_DIR;
  const program = await identifyProgram(plan);
  if (program.kind === "python") return undefined;
  // A linked bridge starts only if it is asked to.
  env.QT_MCP_BRIDGE_PORT ??= "0";
  let building = 0;
  let asked = false;
  try {
    await addBridge(
      program,
      {
        ...plan,
        setUp: (message, work) => {
          building++;
          return plan.setUp(message, work).finally(() => building--);
        },
        asked: () => {
          asked = true;
        },
        failed: (error) => warn(`It runs without a bridge. ${messageOf(error)}`),
      },
      services,
    );
  } catch (error) {
    if (await hasLinkedBridge(executable)) return undefined;
    if (program.kind === "qt") throw error;
    warn(`A C++ or QML program will run without a bridge. ${messageOf(error)}`);
  }
  const socket = env[SOCKET_VARIABLE];
  return async () => {
    if (socket !== undefined && (!asked || building > 0)) await awaitBackgroundProgram(socket, () => building > 0);
  };
}
