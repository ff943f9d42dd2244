import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyOfBridgeCache } from "../../packages/native-adapter/test/support.ts";
import { buildBill, TASKS, THERMOSTAT } from "../../scripts/lib/examples.ts";
import { inProject, scratchFolder, startHub } from "../support/hub.ts";

const isRoot = process.getuid() === 0;
const USER = isRoot ? 4321 : process.getuid();
const SQLITE = ["libsql", "@libsql", "@neon-rs", "detect-libc"].map((name) => `node_modules/${name}`);

test.each(["tëmp 日本", `a temp folder whose name leaves no room for a socket's ${"ü".repeat(30)}`])(
  "an ordinary user, with odd letters in every path, beside another's files in %j",
  async (name) => {
    const top = scratchFolder();
    chmodSync(top, 0o755);
    const [temp, installed, work] = [name, "the hüb", "my wörk 日本"].map((folder) => join(top, folder));
    for (const folder of [temp, work, join(temp, "planted")]) {
      mkdirSync(folder);
      chmodSync(folder, 0o1777);
    }
    for (const path of ["dist", "package.json", ...SQLITE])
      cpSync(inProject(path), join(installed, path), { recursive: true });
    const commands = { "tâche s.py": TASKS, "thermo ü.qml": THERMOSTAT, "la facture é": await buildBill() };
    for (const [file, source] of Object.entries(commands)) cpSync(source, join(work, file));

    // Only root can leave a folder that belongs to someone else. A link is refused in the same way.
    const foreign = join(temp, isRoot ? "pyqt-runtime-mcp" : "planted");
    if (isRoot) mkdirSync(foreign);
    else symlinkSync(foreign, join(temp, "pyqt-runtime-mcp"));
    chmodSync(foreign, 0o777);
    symlinkSync(foreign, join(temp, "qt-mcp-hub"));
    writeFileSync(join(foreign, "bridge.json"), JSON.stringify({ pid: process.pid, port: 1, token: "x" }));

    const program = join(installed, "as user.js");
    const drop = isRoot ? `process.setgroups([]); process.setgid(${USER}); process.setuid(${USER});` : "";
    writeFileSync(program, `${drop} await import("./dist/qt-mcp-hub.cjs");`);
    const cache = copyOfBridgeCache(join(work, "cache"));
    if (isRoot) execFileSync("chown", ["-R", String(USER), cache]);
    const env = { TMPDIR: temp, HOME: work, QT_MCP_BRIDGE_CACHE: cache };
    const hub = await startHub({ program, args: ["--project", work], cwd: work, env });

    for (const file of Object.keys(commands)) {
      const debug = !file.includes(".");
      const { data } = await hub.call("hub_launch", { command: `./${file}`, debug, timeout_ms: 50_000 });
      expect(data.display).toBe("xvfb");
      expect(readFileSync(`/proc/${data.pid}/status`, "utf8")).toMatch(new RegExp(`^Uid:\\s+${USER}\\b`, "m"));
      await hub.call("qt_click", { locator: { role: "button", nth: 1 } });
      const { path } = (await hub.call("qt_capture_window", { path: "vue é/1.png" })).data;
      expect(statSync(path).uid).toBe(USER);
      await hub.call("qt_catalog_scan");
      await hub.call("hub_save_flow", { path: `${file}.flow.json` });
      await hub.call("hub_stop");
    }
    expect(readdirSync(foreign)).toEqual(["bridge.json"]);
  },
);
