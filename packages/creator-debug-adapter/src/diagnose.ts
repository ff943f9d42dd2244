import { type Finding, findProgram, messageOf, TIMED_OUT, within } from "@qt-mcp-hub/protocol";
import { greet, spawnGdb } from "./gdb/process.ts";
import { NO_KIT, readKits } from "./kits.ts";
import { diagnoseQml } from "./qml/diagnose.ts";
import type { Sessions } from "./sessions.ts";

const GDB_TIMEOUT_MS = 20_000;

export async function diagnose(sessions: Sessions): Promise<Finding[]> {
  const multiarch = findProgram("gdb-multiarch");
  return [
    ...(await checkGdb(sessions)),
    multiarch === undefined
      ? {
          subject: "gdb-multiarch",
          status: "warning",
          detail: "Not on PATH. Only targets of another architecture need it.",
          fix: "Install gdb-multiarch, or name your toolchain's gdb in a kit.",
        }
      : { subject: "gdb-multiarch", status: "ok", detail: multiarch },
    ...diagnoseQml(),
    ...(await checkKits(sessions.settings.kitFile)),
  ];
}

async function checkGdb({ hub, settings }: Sessions): Promise<Finding[]> {
  try {
    const { mi, program } = await spawnGdb({ hub, settings, kit: NO_KIT });
    const gdb = await within(GDB_TIMEOUT_MS, undefined, () => greet(mi, program)).finally(() =>
      hub.terminate(mi.child),
    );
    if (gdb === TIMED_OUT) throw new Error(`${program} did not answer within ${GDB_TIMEOUT_MS} ms.`);
    return [
      { subject: "gdb", status: "ok", detail: `${gdb.version} at ${program}` },
      gdb.helpers
        ? { subject: "gdb's Python", status: "ok", detail: "Qt values and script stacks are decoded." }
        : {
            subject: "gdb's Python",
            status: "warning",
            detail: "This gdb has no working Python, or is older than 12. Qt values show their raw fields.",
            fix: "Install a full gdb 12 or later (not gdb-minimal), or name one with --gdb.",
          },
    ];
  } catch (error) {
    return [{ subject: "gdb", status: "missing", detail: messageOf(error), fix: "Install gdb 12 or later." }];
  }
}

async function checkKits(file: string | undefined): Promise<Finding[]> {
  if (file === undefined) return [];
  try {
    return [{ subject: "kits", status: "ok", detail: `${file}: ${[...(await readKits(file)).keys()].join(", ")}` }];
  } catch (error) {
    return [{ subject: "kits", status: "missing", detail: messageOf(error), fix: "Correct the file, or --kits." }];
  }
}
