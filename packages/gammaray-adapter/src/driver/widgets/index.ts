import { arg } from "../../wire/arguments.ts";
import type { Look } from "../look.ts";
import type { Toolkit } from "../toolkit.ts";
import { listActions, triggerAction } from "./actions.ts";
import { captureWindow } from "./aim.ts";
import { actOnModel, choose, listChoices, readModel } from "./choices.ts";
import { changeWindow, finishEdit, focus, keys, pointer } from "./control.ts";
import { layoutOf, sizing } from "./layouts.ts";
import { Modality } from "./modality.ts";
import { elementAt, lineageOf, query, windows } from "./query.ts";
import { reach } from "./reach.ts";
import { Survey } from "./survey.ts";
import { targetOf } from "./target.ts";

export function createWidgetToolkit(): Toolkit {
  const modality = new Modality();
  const beganLoop = async (look: Look): Promise<boolean> => {
    const survey = await Survey.open(look);
    return modality.update(survey, await survey.windows(false));
  };
  return {
    ...{ query, elementAt, pointer, focus, keys, finishEdit, changeWindow },
    ...{ listChoices, choose, readModel, actOnModel, listActions, triggerAction, layoutOf, sizing },
    async objectOf(look, key) {
      const { id, part } = await look.resolve(key);
      if (part.length > 0) return (await targetOf(look, key)).entry?.action;
      return look.need(id);
    },
    windows: (look, includeHidden) => windows(look, includeHidden, modality),
    lineage: async (look, key) => lineageOf(await targetOf(look, key)),
    reach: async (look, key, how) => reach(await targetOf(look, key), how, modality),
    async capture(look, key) {
      const { survey, widget } = await targetOf(look, key);
      return captureWindow(survey, widget);
    },
    async styleSheet(look, replacement) {
      if (replacement !== undefined) {
        await look.set(await look.application(), "styleSheet", arg.string(replacement));
        await look.delivered();
      }
      return (await look.read(await look.application(), "styleSheet")).text("styleSheet");
    },
    async acting(look, task) {
      await task();
      // The input has been given, so nothing that goes wrong from here on is its failure.
      return { handlerRunning: await beganLoop(look).catch(() => false) };
    },
  };
}
