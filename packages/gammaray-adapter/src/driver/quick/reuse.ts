// A table or tree, and a list with `reuseItems`, hands its delegates from one row to another.

import { unlessGone } from "@qt-mcp-hub/protocol";
import { arg } from "../../wire/arguments.ts";
import { chainOf } from "../chain.ts";
import type { Look } from "../look.ts";
import type { Values } from "../values.ts";
import { itemHandle } from "./stage.ts";
import { type Item, isOf } from "./structure.ts";

/**
 * A delegate that waits for its next row keeps its place and its text. It is not drawn, but no property tells that.
 * So the views among these items are made to drop such spares, as they do by themselves now and then. Returns
 * whether any view was asked to.
 */
export async function dropSpares(look: Look, items: readonly Item[]): Promise<boolean> {
  const views = items
    .filter((item) => isOf(item, "QQuickTableView", "QQuickItemView"))
    .map(({ node }) => itemHandle(look, node));
  const values = await look.readAll(views, ["reuseItems", "visible"]);
  const reusing = views.filter((_, index) => values[index]?.flag("reuseItems") && values[index].flag("visible"));
  for (const view of reusing) {
    await unlessGone(
      look.change(view, (batch) => {
        for (const reuse of [false, true]) {
          batch.call(
            `${view.base}.propertiesExtension`,
            "setProperty",
            arg.string("reuseItems"),
            arg.variant(arg.bool(reuse)),
          );
        }
      }),
    );
  }
  return reusing.length > 0;
}

/** Where the reusable delegates around an item lie in their views. It changes when one is given another row. */
export function slotOf(item: Item, valuesOf: (item: Item) => Values): string {
  return chainOf(item)
    .filter(({ role, holder }) => (role === "row" || role === "cell") && holder && valuesOf(holder).flag("reuseItems"))
    .map((delegate) => Object.values(valuesOf(delegate).point("x", "y")))
    .join();
}
