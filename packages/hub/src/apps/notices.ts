import type { Notice } from "@qt-mcp-hub/protocol";
import { clip } from "./lines.ts";
import type { Run } from "./run.ts";
import { describeExit } from "./story.ts";

const MESSAGE_CHARACTERS = 300;
const TRACEBACK_CHARACTERS = 3_000;
const WARNINGS_PER_REPLY = 5;
const OTHERS_PER_REPLY = 20;

/** Turns everything newsworthy that happens to a run into a notice. */
export function watchForNotices(app: Run, tell: (notice: Notice) => void): void {
  app.events
    .on("notice", tell)
    .on("log", ({ level, message }) => {
      if (level !== "debug" && level !== "info") tell({ type: "warning", message: clip(message, MESSAGE_CHARACTERS) });
    })
    .on("exception", ({ type, message, traceback }) => {
      const cut = traceback.length > TRACEBACK_CHARACTERS;
      tell({
        type: "exception",
        message: clip(`${type}: ${message}`, MESSAGE_CHARACTERS),
        traceback: cut ? `(cut) …${traceback.slice(-TRACEBACK_CHARACTERS)}` : traceback,
      });
    })
    .on("paused", ({ reason, signal, function: name, file, line }) => {
      tell({ type: "paused", reason, signal, function: name, file, line });
    })
    .on("exited", (exit) => {
      if (!app.dismissed) tell({ type: "exited", ...describeExit(exit) });
    });
}

interface Entry {
  app: string;
  notice: Notice;
}

/** What one client has not been told yet. A flood of warnings never crowds out a stop or an exit. */
export class Inbox {
  #entries: Entry[] = [];
  #warnings = 0;
  #omitted = 0;

  add(app: string, notice: Notice): void {
    if (notice.type === "warning") {
      const full = this.#warnings === WARNINGS_PER_REPLY;
      if (full || this.#entries.some((entry) => entry.app === app && entry.notice.message === notice.message)) {
        this.#omitted++;
        return;
      }
      this.#warnings++;
    } else if (this.#entries.length - this.#warnings === OTHERS_PER_REPLY) {
      const oldest = this.#entries.findIndex((entry) => entry.notice.type !== "warning");
      this.#entries.splice(oldest, 1);
      this.#omitted++;
    }
    this.#entries.push({ app, notice });
  }

  /** Notices of the call's own application go without its id, and without those that the reply `covers`. */
  take(ownApp: string | undefined, covers: readonly string[]): Notice[] {
    const notices = this.#entries.flatMap(({ app, notice }): Notice[] => {
      if (app !== ownApp) return [{ ...notice, app }];
      return covers.includes(notice.type) ? [] : [notice];
    });
    if (this.#omitted > 0 && !covers.includes("warning")) {
      notices.push({ type: "omitted", count: this.#omitted, message: "qt_get_logs has the warnings." });
    }
    this.#entries = [];
    this.#warnings = 0;
    this.#omitted = 0;
    return notices;
  }
}
