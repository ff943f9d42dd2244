import { setTimeout as pause } from "node:timers/promises";
import {
  abortable,
  type InputResult,
  type Operation,
  type UiDriver,
  type UiElement,
  UnresponsiveError,
} from "@qt-mcp-hub/protocol";
import { goneError } from "../probe/keys.ts";
import { runtimeInfo } from "./info.ts";
import { strokesOf } from "./input.ts";
import { type Handle, Look, type Memory } from "./look.ts";
import { methodsOf } from "./methods.ts";
import { readProperties, writeProperty } from "./properties.ts";
import { despiteRenumbering, RENUMBERED, readWhole } from "./renumbering.ts";
import { SignalWatcher } from "./signals.ts";
import { type Toolkit, unsupported } from "./toolkit.ts";

const LOOK_AGAIN_MS = { first: 40, last: 400 };

/**
 * The probe announces no change of a property, so a wait looks again and again. Each look costs the application
 * memory, so looks grow rarer as the wait goes on.
 */
function slowingPause(): UiDriver["changed"] {
  let [began, latest] = [0, Number.NEGATIVE_INFINITY];
  return async (signal) => {
    if (performance.now() - latest > LOOK_AGAIN_MS.last) began = performance.now();
    const share = (performance.now() - began) / 10;
    await abortable(pause(Math.min(Math.max(share, LOOK_AGAIN_MS.first), LOOK_AGAIN_MS.last)), signal);
    latest = performance.now();
  };
}

/** What is the same for Qt Quick and for widgets: the lock, the patience, properties and signals. */
export function driverOf(memory: Memory, toolkit: Toolkit): UiDriver {
  const { probe } = memory;
  const { connection } = probe;
  const { styleSheet } = toolkit;
  const signals = new SignalWatcher();

  function locked<T>(operation: Operation, task: (look: Look) => Promise<T>): Promise<T> {
    // A call that has given up must not act when its turn comes.
    const waiting = new AbortController();
    const own = { signal: waiting.signal, timeoutMs: operation.timeoutMs };
    const turn = connection.exclusive(own, async () => {
      // Hears of every object that has come or gone until now.
      await connection.batch().send(own);
      return task(new Look(memory, own));
    });
    if (operation.signal.aborted) waiting.abort(operation.signal.reason);
    return connection
      .patiently(turn, operation, () => new UnresponsiveError(operation.timeoutMs))
      .catch((error) => {
        waiting.abort(error);
        throw error;
      });
  }

  function reading<T>(operation: Operation, task: (look: Look) => Promise<T>): Promise<T> {
    return locked(operation, async (look) => {
      const { result, whole } = await readWhole(look, task);
      if (!whole) memory.app.notify({ type: "incomplete", message: RENUMBERED });
      return result;
    });
  }

  function acting(operation: Operation, task: (look: Look) => Promise<void>): Promise<InputResult> {
    return locked(operation, (look) => toolkit.acting(look, () => despiteRenumbering(look, task)));
  }

  async function objectOf(look: Look, key: string, lacks: string): Promise<Handle> {
    const handle = await toolkit.objectOf(look, key);
    if (handle) return handle;
    throw unsupported(`Qt draws this part without an object, so it has no ${lacks}. Use the view or bar that has it.`);
  }

  async function lineage(key: string, operation: Operation): Promise<[UiElement, ...UiElement[]]> {
    const [element, ...ancestors] = await reading(operation, (look) => toolkit.lineage(look, key));
    if (!element) throw goneError();
    return [element, ...ancestors];
  }

  return {
    name: memory.name,
    info: (operation) => reading(operation, runtimeInfo),
    windows: (includeHidden, operation) => reading(operation, (look) => toolkit.windows(look, includeHidden)),
    query: (query, operation) =>
      locked(operation, async (look) => {
        const { result, whole } = await readWhole(look, async () => {
          const found = await toolkit.query(look, query, false);
          return query.objectName === undefined || found.elements.length > 0 ? found : toolkit.query(look, query, true);
        });
        return whole ? result : { ...result, incomplete: result.incomplete ?? RENUMBERED };
      }),
    element: async (key, operation) => (await lineage(key, operation))[0],
    ancestors: async (key, operation) => (await lineage(key, operation)).slice(1),
    elementAt: (key, point, operation) => reading(operation, (look) => toolkit.elementAt(look, key, point)),
    properties: (key, names, operation) =>
      reading(operation, async (look) => {
        const handle = await toolkit.objectOf(look, key);
        return handle ? readProperties(look, handle, names) : [];
      }),
    async setProperty(key, name, value, operation) {
      await acting(operation, async (look) =>
        writeProperty(look, await objectOf(look, key, "properties"), name, value),
      );
    },
    async finishEdit(key, operation) {
      await acting(operation, (look) => toolkit.finishEdit(look, key));
    },
    applicationStyleSheet:
      styleSheet && ((replacement, operation) => reading(operation, (look) => styleSheet(look, replacement))),
    reach: (key, how, operation) => reading(operation, (look) => toolkit.reach(look, key, how)),
    pointer: (key, gesture, operation) => acting(operation, (look) => toolkit.pointer(look, key, gesture)),
    async focus(key, operation) {
      await acting(operation, (look) => toolkit.focus(look, key));
    },
    pressKey: (key, stroke, operation) => acting(operation, (look) => toolkit.keys(look, key, [stroke])),
    typeText: (key, text, operation) => acting(operation, (look) => toolkit.keys(look, key, strokesOf(text))),
    changeWindow: (key, change, operation) => acting(operation, (look) => toolkit.changeWindow(look, key, change)),
    capture: (key, operation) => reading(operation, (look) => toolkit.capture(look, key)),
    changed: slowingPause(),
    flush: (operation) => probe.flushMessages(operation),
    choices: {
      list: (key, operation) => reading(operation, (look) => toolkit.listChoices(look, key)),
      choose: (key, index, operation) => acting(operation, (look) => toolkit.choose(look, key, index)),
    },
    models: {
      read: (key, query, operation) => reading(operation, (look) => toolkit.readModel(look, key, query)),
      act: (key, cell, act, operation) => acting(operation, (look) => toolkit.actOnModel(look, key, cell, act)),
    },
    actions: {
      list: (root, operation) => reading(operation, (look) => toolkit.listActions(look, root)),
      trigger: (key, operation) => acting(operation, (look) => toolkit.triggerAction(look, key)),
    },
    signals: {
      list: (key, operation) =>
        reading(operation, async (look) => {
          const methods = await methodsOf(look, await objectOf(look, key, "signals"));
          // Qt emits only the longest form of a signal with default arguments, which it lists first.
          const forms = methods.filter(({ isSignal }) => isSignal).map(({ signature }) => signature);
          return forms.filter((form, index) => !forms[index - 1]?.startsWith(form.slice(0, -1)));
        }),
      watch: (key, signature, on, operation) =>
        reading(operation, async (look) =>
          on
            ? signals.watch(look, key, await objectOf(look, key, "signals"), signature)
            : signals.unwatch(look, key, signature),
        ),
      drain: (operation) => locked(operation, (look) => signals.drain(look)),
    },
    layouts: {
      of: (key, operation) => reading(operation, (look) => toolkit.layoutOf(look, key)),
      sizing: (keys, operation) => reading(operation, (look) => toolkit.sizing(look, keys)),
    },
  };
}
