// Several drivers of one application as one: a Python bridge for its widgets, say, and a probe for its QML.
import { HubError, type Operation, type Query, type QueryResult, type UiDriver, within } from "@qt-mcp-hub/protocol";
import { Embeddings } from "./embedding.ts";
import { focusedIn } from "./focus.ts";

const FOREVER_MS = 2 ** 31 - 1;

export function combineDrivers(drivers: readonly UiDriver[]): UiDriver {
  const [first] = drivers;
  if (!first) throw new HubError("APPLICATION_NOT_CONNECTED", "The application has no UI connection.");
  if (drivers.length === 1) return first;

  const of = (key: string): UiDriver => {
    const driver = drivers.find(({ name }) => key.startsWith(`${name}:`));
    if (driver) return driver;
    throw new HubError("WIDGET_NOT_FOUND", "The connection that knew this element has ended. Find it again.");
  };
  const all = <T>(ask: (driver: UiDriver) => Promise<T>): Promise<T[]> => Promise.all(drivers.map(ask));
  let latest: Embeddings | undefined;
  /** As they are now. An element of a window that is known to be no scene needs no new look. */
  const embeddings = async (operation: Operation, windowKey?: string): Promise<Embeddings> => {
    if (!latest?.isOrdinary(windowKey)) latest = await Embeddings.of(drivers, operation);
    return latest;
  };

  async function query(wanted: Query, operation: Operation): Promise<QueryResult> {
    const scenes = await embeddings(operation);
    const { root } = wanted;
    const results = await (root
      ? Promise.all([of(root).query(wanted, operation)])
      : all((d) => d.query(wanted, operation)));
    const found = results.map((result) => scenes.placed(result, root !== undefined));
    for (const { scene, host, lineage } of scenes.pairs) {
      const levels = root ? lineage.indexOf(root) : lineage.length - 1;
      const depth = wanted.depth === undefined ? undefined : wanted.depth - levels;
      if (levels < 0 || (depth ?? 1) < 1 || (wanted.visible && !host.visible)) continue;
      // In a hidden widget everything is hidden, whatever the scene believes.
      const visible = host.visible ? wanted.visible : undefined;
      const result = await of(scene.key).query({ ...wanted, root: scene.key, depth, visible }, operation);
      found.push(scenes.placed(result, true));
    }
    const incomplete = found.find((result) => result.incomplete)?.incomplete;
    return { elements: found.flatMap((result) => result.elements), incomplete };
  }

  const styled = drivers.find((driver) => driver.applicationStyleSheet);
  return {
    name: drivers.map(({ name }) => name).join("+"),
    async info(operation) {
      const infos = await all((driver) => driver.info(operation));
      // A probe knows only that it is Qt; a bridge knows the binding and the script.
      return infos.reduce((best, info) => (best.binding === "Qt" && info.binding !== "Qt" ? info : best));
    },
    windows: async (hidden, operation) =>
      (await all((driver) => driver.windows(hidden, operation))).flat().filter((window) => !window.embedded),
    query,
    async element(key, operation) {
      const element = await of(key).element(key, operation);
      return (await embeddings(operation, element.windowKey)).place(element);
    },
    async ancestors(key, operation) {
      const own = await of(key).ancestors(key, operation);
      const scenes = await embeddings(operation, own.at(-1)?.key ?? key);
      const host = scenes.hostOf(own.at(-1)?.key);
      if (!host) return own;
      const inner = own.slice(0, -1).map((element) => scenes.place(element));
      return [...inner, host, ...(await of(host.key).ancestors(host.key, operation))];
    },
    async elementAt(windowKey, point, operation) {
      const hit = await of(windowKey).elementAt(windowKey, point, operation);
      const scenes = await embeddings(operation);
      const scene = scenes.pairs.find(({ host }) => host.key === hit?.key)?.scene;
      if (!scene || !hit?.rect) return hit;
      const inner = { x: point.x - hit.rect.x, y: point.y - hit.rect.y };
      const item = await of(scene.key).elementAt(scene.key, inner, operation);
      return item && item.key !== scene.key ? scenes.place(item) : hit;
    },
    properties: async (key, ...rest) => of(key).properties(key, ...rest),
    setProperty: async (key, ...rest) => of(key).setProperty(key, ...rest),
    finishEdit: async (key, operation) => of(key).finishEdit?.(key, operation),
    applicationStyleSheet: styled?.applicationStyleSheet?.bind(styled),
    async reach(key, how, operation) {
      const { element, obstacle } = await of(key).reach(key, how, operation);
      const scenes = await embeddings(operation, element.windowKey);
      const host = scenes.hostOf(element.windowKey);
      if (!host) return { element, obstacle };
      const { rect } = element;
      const spot = how.position ?? (rect && { x: rect.width / 2, y: rect.height / 2 });
      const position = !obstacle && rect && spot ? { x: rect.x + spot.x, y: rect.y + spot.y } : undefined;
      const outer = await of(host.key).reach(host.key, { ...how, position }, operation);
      const inner = obstacle && { ...obstacle, by: obstacle.by && scenes.place(obstacle.by) };
      return { element: scenes.place(element), obstacle: outer.obstacle ?? inner };
    },
    async pointer(key, gesture, operation) {
      if (gesture.kind === "drag" && of(gesture.to.key) !== of(key)) {
        throw new HubError("UNSUPPORTED", "A drag cannot cross between widgets and Qt Quick items.");
      }
      return of(key).pointer(key, gesture, operation);
    },
    async focus(key, operation) {
      const { windowKey } = await of(key).element(key, operation);
      const host = (await embeddings(operation, windowKey)).hostOf(windowKey);
      if (host) await of(host.key).focus(host.key, operation);
      await of(key).focus(key, operation);
    },
    focused: async (key, operation) => focusedIn(of(key), key, operation),
    readText: async (key, offset, operation) =>
      (await of(key).readText?.(key, offset, operation)) ?? {
        text: (await of(key).element(key, operation)).text ?? "",
      },
    pressKey: async (key, ...rest) => of(key).pressKey(key, ...rest),
    typeText: async (key, ...rest) => of(key).typeText(key, ...rest),
    changeWindow: async (key, ...rest) => of(key).changeWindow(key, ...rest),
    capture: async (key, operation) => of(key).capture(key, operation),
    async changed(signal) {
      await within(FOREVER_MS, signal, (scope) => Promise.race(drivers.map((driver) => driver.changed(scope))));
    },
    async flush(operation) {
      await all((driver) => driver.flush(operation));
    },
    choices: {
      list: async (key, operation) => of(key).choices.list(key, operation),
      choose: async (key, ...rest) => of(key).choices.choose(key, ...rest),
    },
    models: {
      read: async (key, ...rest) => of(key).models.read(key, ...rest),
      act: async (key, ...rest) => of(key).models.act(key, ...rest),
    },
    actions: {
      list: async (root, operation) =>
        root ? of(root).actions.list(root, operation) : (await all((d) => d.actions.list(root, operation))).flat(),
      trigger: async (key, operation) => of(key).actions.trigger(key, operation),
    },
    signals: {
      list: async (key, operation) => of(key).signals.list(key, operation),
      watch: async (key, ...rest) => of(key).signals.watch(key, ...rest),
      async drain(operation) {
        const drained = await all((driver) => driver.signals.drain(operation));
        return {
          emissions: drained.flatMap((each) => each.emissions).sort((a, b) => a.time - b.time),
          dropped: drained.reduce((sum, each) => sum + each.dropped, 0),
        };
      },
    },
    layouts: {
      of: async (key, operation) => of(key).layouts.of(key, operation),
      async sizing(keys, operation) {
        const own = (driver: UiDriver): string[] => keys.filter((key) => of(key) === driver);
        return (await all((driver) => driver.layouts.sizing(own(driver), operation))).flat();
      },
    },
  };
}
