import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@qt-mcp-hub/protocol";

const XDG_FOLDERS = {
  XDG_CONFIG_HOME: ".config",
  XDG_DATA_HOME: ".local/share",
  XDG_STATE_HOME: ".local/state",
  XDG_CACHE_HOME: ".cache",
};
const FOLDERS: Record<string, string> =
  process.platform === "win32"
    ? { HOME: "", USERPROFILE: "", APPDATA: "AppData/Roaming", LOCALAPPDATA: "AppData/Local" }
    : { HOME: "", ...XDG_FOLDERS, ...(process.platform === "darwin" && { CFFIXED_USER_HOME: "" }) };

/** Points a program at empty folders below `home`, except for those that the caller's `own` variables name. */
export function useFreshHome(env: Environment, home: string, own: Environment = {}): void {
  if (process.platform === "linux") {
    // These are found through the home folder too, and the program cannot start without them.
    env.XAUTHORITY ??= join(homedir(), ".Xauthority");
    env.PYTHONUSERBASE ??= join(homedir(), ".local");
    env.PYENV_ROOT ??= join(homedir(), ".pyenv");
  }
  for (const [name, folder] of Object.entries(FOLDERS)) {
    mkdirSync(join(home, folder), { recursive: true });
    env[name] = own[name] ?? join(home, folder);
  }
}
