import { type Fields, messageOf } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { callHelper } from "./helpers.ts";
import type { MiClient } from "./mi-client.ts";

/** Null if the program has loaded neither QML nor Python. */
const Stacks = z.record(z.string(), z.unknown()).nullable();

/** The QML and Python frames behind a thread's native ones. */
export class ScriptStacks {
  #loads = 0;
  /** The number of loads at which the program was found to have no script engine. */
  #noneAt: number | undefined;

  constructor(private readonly mi: MiClient) {
    mi.on("notify", (name) => {
      if (name === "library-loaded") this.#loads++;
    });
  }

  async read(thread: string): Promise<Fields> {
    const loads = this.#loads;
    if (this.#noneAt === loads) return {};
    try {
      const stacks = await callHelper(this.mi, { thread, frame: 0 }, { method: "scripts" }, Stacks);
      if (stacks === null) this.#noneAt = loads;
      return stacks ?? {};
    } catch (error) {
      return { script_frames_unavailable: messageOf(error) };
    }
  }
}
