// Which processes stem from a launch, and which of them is the application.
import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { allProcesses, type Environment, environmentOf, isAlive, statusOf } from "@qt-mcp-hub/protocol";
import { LIVENESS_INTERVAL_MS } from "../apps/applications.ts";
import type { Run } from "../apps/run.ts";
import { ancestorsOf } from "./ancestors.ts";
import { groupRuns, letFinish, type Processes } from "./processes.ts";

/** Inherited by all that the program starts, even by a process that leaves its group and loses its parent. */
const MARK_VARIABLE = "QT_MCP_LAUNCH_ID";

/** The run is the process with the UI, which a wrapper may start in the background or in another group. */
export class LaunchedProcesses {
  /** The first process has ended, and the run went on without it. */
  inBackground = false;
  readonly #mark = randomUUID();
  #following = true;

  constructor(
    private readonly app: Run,
    private readonly processes: Processes,
  ) {}

  mark(env: Environment): void {
    env[MARK_VARIABLE] = this.#mark;
  }

  /** Also those that were detached. */
  async endAll(): Promise<void> {
    await Promise.all(this.#marked().map((pid) => this.processes.adopt(pid)()));
  }

  follow(child: ChildProcess): void {
    const { app } = this;
    const { pid: first } = child;
    if (first === undefined) return;
    let current = first;
    const adopt = (): void => {
      const { pid } = app;
      if (pid === undefined || pid === current) return;
      // A program in a container reports a pid that is a stranger's out here.
      if (!this.#stemsFrom(first, pid)) app.pid = current;
      else {
        current = pid;
        // A wrapper may clean up after the application, as PyInstaller's does, and a signal would cut that short.
        app.onClose(() => letFinish(child));
        app.onClose(this.processes.adopt(pid));
      }
    };
    app.events.on("drivers", adopt);

    let pipesClosed = false;
    child.once("close", () => {
      pipesClosed = true;
    });
    const leftAnything = (): boolean => !pipesClosed || groupRuns(first) || this.#marked().length > 0;
    child.once("exit", (code, signal) => {
      if (app.exit) return;
      const exit = { code: code ?? undefined, signal: signal ?? undefined };
      adopt();
      // Until it has shown a window, a process with a bridge may still be one that only starts the real one.
      const mayHandOver = (): boolean => code === 0 && (this.#following || !(app.ui || app.lostUi));
      if (!isAlive(current) && !mayHandOver()) return app.markExited(exit);
      this.inBackground = true;
      const endedWithFirst = isAlive(current) ? undefined : current;
      const check = (): void => {
        if (current !== first && isAlive(current)) return;
        if (!(mayHandOver() && leftAnything())) app.markExited(current === endedWithFirst ? exit : {});
        // With no pid, the run takes the next bridge that starts.
        else if (app.ui || app.lostUi) app.pid = undefined;
      };
      const timer = setInterval(check, LIVENESS_INTERVAL_MS).unref();
      child.once("close", check);
      app.onClose(async () => {
        clearInterval(timer);
        if (current === first && app.dismissed) await this.endAll();
      });
    });
  }

  /** From now on, the end of the process with the UI is the end of the run. */
  stopFollowing(): void {
    this.#following = false;
  }

  #marked(): number[] {
    return allProcesses().filter((pid) => this.#isMarked(pid));
  }

  #isMarked(pid: number): boolean {
    return environmentOf(pid)[MARK_VARIABLE] === this.#mark;
  }

  // A program that sets its title overwrites the mark, so the group and the parents count too.
  #stemsFrom(first: number, pid: number): boolean {
    if (process.platform !== "linux" || pid === first || this.#isMarked(pid)) return true;
    return Number(statusOf(pid, "NSpgid")) === first || [...ancestorsOf(pid)].includes(first);
  }
}
