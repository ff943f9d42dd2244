import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { currentEnvironment, type Environment, isOwnDirectory } from "@qt-mcp-hub/protocol";

/** Loading symbols allocates much in small pieces, and a tenth of that time goes into faulting in 4 KB pages. */
const LARGE_PAGES = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216:glibc.malloc.mmap_threshold=33554432";

/** Distributions ship gdb's Python files uncompiled and read-only, so without this it compiles them at every start. */
function bytecodeCache(): Environment {
  try {
    const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "qt-mcp-hub", "gdb-python");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return isOwnDirectory(folder) ? { PYTHONPYCACHEPREFIX: folder, PYTHONDONTWRITEBYTECODE: "" } : {};
  } catch {
    return {};
  }
}

/** For gdb itself. None of it reaches a program that gdb starts. */
export function gdbEnvironment(helpers: string, launching: boolean): Environment {
  return {
    GLIBC_TUNABLES: LARGE_PAGES,
    ...currentEnvironment(),
    ...bytecodeCache(),
    // Its messages are read here, and file names are UTF-8.
    LC_ALL: "C.UTF-8",
    LANGUAGE: "",
    DEBUGINFOD_URLS: "",
    SHELL: launching ? "/bin/sh" : "/bin/false",
    PYTHONPATH: [helpers, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
    QT_MCP_GDB_HELPERS: helpers,
  };
}
