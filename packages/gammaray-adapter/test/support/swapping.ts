// Asks about one item without pause while it is replaced. Unlike a random run, that meets the moment of its end.
import { fileURLToPath } from "node:url";
import type { HubClient } from "../../../../scripts/lib/client.ts";
import { FAIR_ERRORS } from "./random-run.ts";

const REFUSALS = [...FAIR_ERRORS, "NOT_ACTIONABLE"];

export const SWAPPING = fileURLToPath(new URL("../fixtures/swapping.qml", import.meta.url));

/** Yields each result, and undefined for a fair refusal. Throws at any other answer, such as the application's exit. */
export async function* keepAsking(hub: HubClient, tool: string) {
  for (let target: object = { widget_id: "page" }; ; ) {
    const { isError, data, text } = await hub.attempt(tool, target);
    if (isError && !REFUSALS.includes((data.error as { code: string }).code)) throw new Error(`${tool}: ${text}`);
    target = data.node_id ? { node_id: data.node_id } : { widget_id: "page" };
    yield isError ? undefined : data;
  }
}
