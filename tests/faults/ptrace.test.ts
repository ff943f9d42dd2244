// A kernel's Yama setting cannot be changed for one test, and only root can be another user. Those are staged by what
// the hub reads in /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "@qt-mcp-hub/protocol";
import { expect, onTestFinished, test } from "vitest";
import { inProject, scratchFolder, startHub } from "../support/hub.ts";

const isRoot = process.getuid() === 0;
const USER = isRoot ? 4321 : process.getuid();
const YAMA = "/proc/sys/kernel/yama/ptrace_scope";

/** A process that has Qt loaded, and runs until its input closes. */
async function startQt(uid, setUp = "") {
  const code = `import ctypes; ctypes.CDLL("libQt6Core.so.6")\n${setUp}\nprint(flush=True); input()`;
  const child = spawn("python3", ["-c", code], isRoot ? { uid, gid: uid } : {});
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  return child.pid;
}

async function attachAsUser(pid, staged, user = USER) {
  const folder = scratchFolder();
  chmodSync(folder, 0o777);
  const program = join(folder, "hub.mjs");
  const lines = [
    'import fs from "node:fs";',
    `const [staged, read] = [${JSON.stringify(staged)}, fs.readFileSync];`,
    "fs.readFileSync = (path, ...rest) => staged[path] ?? read(path, ...rest);",
    `const { bundle } = await import(${JSON.stringify(inProject("dist/loader.cjs"))});`,
    isRoot ? `process.setgroups([]); process.setgid(${user}); process.setuid(${user});` : "",
    'await bundle.run("qt-mcp-gammaray");',
  ];
  writeFileSync(program, lines.join("\n"));
  const hub = await startHub({ program, cwd: folder, env: { TMPDIR: folder } });
  const error = await hub.fail("hub_attach", { pid });
  expect(error.code).toBe("LAUNCH_FAILED");
  expect(isAlive(pid)).toBe(true);
  return error.message;
}

test("hub_attach names the other user whose process it is", async () => {
  const pid = await startQt(USER + 1);
  const staged = isRoot ? {} : { [`/proc/${pid}/status`]: `Uid:\t${USER + 1}\n` };
  expect(await attachAsUser(pid, staged)).toContain(`belongs to user ${USER + 1}, so ptrace is refused`);
  // Root may trace it, but would wait in vain for an answer.
  expect(await attachAsUser(pid, staged, process.getuid())).toContain("Run both as the same user");
});

test("hub_attach explains a process that has turned ptrace off", async () => {
  const pid = await startQt(USER, "PR_SET_DUMPABLE = 4; ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0)");
  expect(await attachAsUser(pid, {})).toContain(`Process ${pid} refuses ptrace`);
});

test.each([
  ["1", "sudo sysctl kernel.yama.ptrace_scope=0"],
  ["3", "until the next boot"],
])("hub_attach explains Yama's scope %s", async (scope, advice) => {
  expect(await attachAsUser(await startQt(USER), { [YAMA]: `${scope}\n` })).toContain(advice);
});
