// One application for each runtime that shows any form, and logs the input that its controls really get.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LaunchRequest } from "@qt-mcp-hub/protocol";
import { type HubClient, PROJECT } from "./client.ts";
import { compile } from "./compile.ts";

type Launch = (log: string) => Promise<LaunchRequest>;

const source = (path: string): string => join(PROJECT, "tests/honesty/apps", path);
const python =
  (binding: string): Launch =>
  async (log: string) => ({
    command: source("python/forms.py"),
    args: [log, binding],
  });

export const RUNTIMES = {
  PyQt5: python("PyQt5"),
  PyQt6: python("PyQt6"),
  PySide6: python("PySide6"),
  "C++": async (log: string) => ({
    command: await compile(source("cpp/forms.cpp"), { packages: ["Qt6Widgets"] }),
    args: [log],
    inspect: "native",
  }),
  QML: async (log: string) => ({ command: source("qml/forms.qml"), args: ["--", log], inspect: "native" }),
} satisfies Record<string, Launch>;
export type Runtime = keyof typeof RUNTIMES;

export interface Control {
  kind: string;
  name: string;
  /** From the inside out. */
  wraps?: string[];
}

export class Forms {
  #shown = 0;
  #read = 0;

  private constructor(
    readonly hub: HubClient,
    private readonly log: string,
  ) {}

  static async launch(hub: HubClient, runtime: Runtime, folder: string): Promise<Forms> {
    const log = join(folder, "input.log");
    writeFileSync(log, "");
    await hub.call("hub_launch", { ...(await RUNTIMES[runtime](log)), display: "headless", timeout_ms: 50_000 });
    return new Forms(hub, log);
  }

  /** A plain string is a control that is named after its kind. */
  async show(controls: (Control | string)[], mirrored = false): Promise<void> {
    const title = `form ${++this.#shown}`;
    const full = controls.map((each) => (typeof each === "string" ? { kind: each, name: each } : each));
    const value = JSON.stringify({ title, mirrored, controls: full });
    await this.hub.call("qt_set_property", { widget_id: "spec", name: "text", value });
    await this.hub.call("qt_wait_for", { widget_id: "title", text: title, timeout_ms: 30_000 });
    this.input();
  }

  /** What the controls got since the last call, each as its name and its new value or "clicked". */
  input(): [string, unknown][] {
    // QML keeps its log as an INI file.
    const text = readFileSync(this.log, "utf8").replace("[General]\n", "");
    const lines = text.split("\n").slice(this.#read, -1);
    this.#read += lines.length;
    return lines.map((line) => JSON.parse(line.replace(/^n\d+=(.*)/, (_, entry: string) => decodeURIComponent(entry))));
  }
}
