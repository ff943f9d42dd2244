import { type Application, Ring, stallsOf } from "@qt-mcp-hub/protocol";
import type { WireStall } from "../wire/frames.ts";

const PAUSES_KEPT = 100;

/** Returns the function that takes a bridge's stalls. To the bridge, a debugger's stop looks like one too. */
export function stallReporter(app: Application): (stall: WireStall) => void {
  const pauses = new Ring<number>(PAUSES_KEPT);
  app.events.on("paused", () => pauses.push(Date.now()));
  app.events.on("resumed", () => pauses.push(Date.now()));
  return ({ time, ms, wait_ms: waitMs }) => {
    if (!pauses.since().some((moment) => moment >= time && moment <= time + ms))
      stallsOf(app).push({ time, ms, waitMs });
  };
}
