// `blocked_ms`: how long a step kept the GUI thread from its event loop.
import { type Application, stallsOf } from "@qt-mcp-hub/protocol";

/** Of those that were reported since `stallsOf(app).total` was `position`. */
export function longestStall(app: Application, position: number): number | undefined {
  const lengths = stallsOf(app)
    .since(position)
    .map(({ ms }) => ms);
  return lengths.length > 0 ? Math.round(Math.max(...lengths)) : undefined;
}
