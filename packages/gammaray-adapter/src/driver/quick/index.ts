import { goneError } from "../../probe/keys.ts";
import type { Toolkit } from "../toolkit.ts";
import { listActions, triggerAction } from "./actions.ts";
import { actOnModel, choose, listChoices, readModel } from "./choices.ts";
import { changeWindow, finishEdit, focus, keys, pointer } from "./control.ts";
import { layoutOf, sizing } from "./layouts.ts";
import { lineageOf, query, windows } from "./query.ts";
import { elementAt, reach } from "./reach.ts";
import { captureStage, itemHandle, quickOf } from "./stage.ts";
import { knownItem, targetOf } from "./target.ts";

export function createQuickToolkit(): Toolkit {
  const settled = new Set<string>();
  return {
    ...{ windows, elementAt, reach, pointer, focus, keys, finishEdit, changeWindow },
    ...{ listChoices, choose, readModel, actOnModel, listActions, triggerAction, layoutOf, sizing },
    async objectOf(look, key) {
      const known = await knownItem(look, key);
      if (known) {
        await quickOf(look).prepare([known], look.operation);
        return itemHandle(look, known);
      }
      const { object, part } = await targetOf(look, key);
      return part.length === 0 ? object : undefined;
    },
    query: (look, wanted, fresh) => query(look, wanted, fresh, settled),
    lineage: async (look, key) => lineageOf(look, await targetOf(look, key)),
    async capture(look, key) {
      const { scene } = await targetOf(look, key);
      if (!scene) throw goneError();
      return captureStage(look, scene.stage);
    },
    async acting(_, task) {
      await task().finally(() => settled.clear());
      return {};
    },
  };
}
