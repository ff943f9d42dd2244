// From a tool's arguments to a selected window, an item or a node.
import { type AppCall, type ElementTarget, type Fields, HubError } from "@qt-mcp-hub/protocol";
import { DRIVER_NAME, goneError } from "../probe/keys.ts";
import type { KnownNode } from "../probe/object-tree.ts";
import { ITEM_MODEL, type QuickInspector } from "../probe/quick.ts";
import type { SceneNode } from "../scene/node-ids.ts";
import { staleNodeError } from "../scene/node-ids.ts";
import { lineage, Scene } from "../scene/scene.ts";
import { type QuickWindow, readWindows } from "../scene/windows.ts";
import type { Session } from "../session.ts";

export type ProbeCall = AppCall<Session>;

const OBJECT_KEY = new RegExp(`^${DRIVER_NAME}:\\d+$`);

/** Runs a task with the Qt Quick inspector to itself, and leaves nothing selected that the probe would follow. */
export function withQuick<T>(call: ProbeCall, task: (quick: QuickInspector) => Promise<T>): Promise<T> {
  const { probe } = call.target;
  const { connection } = probe;
  const run = async (): Promise<T> => {
    // The plugin's objects may be on their way.
    if (!probe.quick) await connection.batch().send(call);
    if (probe.quick) return task(probe.quick);
    throw new HubError(
      "UNSUPPORTED",
      `${call.app.id} has no Qt Quick window, or its probe lacks the Qt Quick plugin. The qt_* tools work on widgets.`,
    );
  };
  return connection.exclusive(call, run, () =>
    probe.quick?.guard.release(connection.batch()).clearSelection(ITEM_MODEL).post(),
  );
}

export function describeWindow(
  { app }: ProbeCall,
  { key, title, name, type, shown, width, height }: QuickWindow,
): Fields {
  return { id: app.ids.idOf(key), title, name: name || undefined, type, visible: shown, width, height };
}

/** The named window, else the chosen one, else the only one on screen. */
export function pickWindow(call: ProbeCall, windows: readonly QuickWindow[], wanted: string | undefined): QuickWindow {
  const { app, target: session } = call;
  const named = windows.filter(
    ({ key, title, name }) => (wanted && [title, name].includes(wanted)) || key === app.ids.keyOf(wanted ?? ""),
  );
  const chosen = windows.filter(({ key }) => key === session.chosenWindow);
  const shown = windows.filter((window) => window.shown);
  const fitting = wanted === undefined ? ([chosen, shown].find((list) => list.length > 0) ?? windows) : named;
  if (fitting[0] && fitting.length === 1) return fitting[0];
  const candidates = (fitting.length > 0 ? fitting : windows).map((window) => describeWindow(call, window));
  if (fitting.length > 0) {
    throw new HubError("AMBIGUOUS", "Several Qt Quick windows fit. Name one with window.", { candidates });
  }
  const which = wanted === undefined ? "" : ` with the id, title or objectName ${JSON.stringify(wanted)}`;
  throw new HubError("WIDGET_NOT_FOUND", `There is no Qt Quick window${which}.`, { candidates });
}

async function openWindow(call: ProbeCall, quick: QuickInspector, wanted: string | undefined): Promise<Scene> {
  const window = pickWindow(call, await readWindows(call.target.probe, quick, call), wanted);
  return new Scene(call.target, quick, await quick.selectWindow(window.object, call), call);
}

export function withWindow<T>(
  call: ProbeCall,
  window: string | undefined,
  task: (scene: Scene) => Promise<T>,
): Promise<T> {
  return withQuick(call, async (quick) => task(await openWindow(call, quick, window)));
}

/** A window stands for its content item. */
async function itemOfKey(call: ProbeCall, quick: QuickInspector, key: string): Promise<KnownNode> {
  const { probe } = call.target;
  const notAnItem = new HubError(
    "UNSUPPORTED",
    "That element is not a Qt Quick item in a window. The qt_* tools can read it.",
  );
  if (!OBJECT_KEY.test(key)) throw notAnItem;
  const id = await probe.keys.resolve(key, call);
  let item = await quick.locate(id, call);
  if (!item && (await quick.windows(call)).some(({ address }) => address === id.address))
    item = await quick.selectWindow(id, call);
  const exists = item ?? (await probe.keys.find(id.address, call));
  await probe.keys.resolve(key, call);
  if (!item) throw exists ? notAnItem : goneError();
  return item;
}

/** The inner items of controls have names too, which the portable tools do not see. */
async function itemNamed(scene: Scene, name: string, notFound: unknown): Promise<KnownNode> {
  const { nodes } = await scene.quick.items.walk(scene.content, {}, scene.operation);
  const labels = await scene.quick.labels(nodes, scene.operation);
  const [item, ...others] = nodes.filter((_, index) => labels[index]?.name === name);
  if (!item) throw notFound;
  if (others.length === 0) return item;
  const candidates = await scene.references([item, ...others.slice(0, 9)]);
  throw new HubError("AMBIGUOUS", `${others.length + 1} items are named ${JSON.stringify(name)}. Use an id.`, {
    candidates,
  });
}

export async function withItem<T>(
  call: ProbeCall,
  target: ElementTarget,
  task: (scene: Scene, item: KnownNode) => Promise<T>,
): Promise<T> {
  const { app, hub, target: session } = call;
  const { widget_id: name, locator, window } = target;
  let key = name === undefined || locator ? undefined : app.ids.keyOf(name);
  try {
    key ??= (await hub.findElement(app, { widget_id: name, locator, window }, call)).key;
  } catch (error) {
    const missed = error instanceof HubError && error.code === "WIDGET_NOT_FOUND";
    if (!missed || name === undefined || name.startsWith("qt://")) throw error;
    return withQuick(call, async (quick) => {
      const scene = await openWindow(call, quick, window).catch(() => Promise.reject(error));
      return task(scene, await itemNamed(scene, name, error));
    });
  }
  const found = key;
  return withQuick(call, async (quick) => {
    const item = await itemOfKey(call, quick, found);
    return task(new Scene(session, quick, lineage(item).at(-1) ?? item, call), item);
  });
}

export function withNode<T>(
  call: ProbeCall,
  id: string,
  task: (scene: Scene, node: SceneNode) => Promise<T>,
): Promise<T> {
  const { target: session } = call;
  const { node, window } = session.nodeIds.get(id);
  return withQuick(call, async (quick) => {
    const open = async (): Promise<KnownNode> =>
      quick.selectWindow(await session.probe.keys.resolve(window, call), call);
    const content = await open().catch((error: unknown) => {
      throw error instanceof HubError && error.code === "WIDGET_NOT_FOUND" ? staleNodeError() : error;
    });
    return task(new Scene(session, quick, content, call), node);
  });
}

/** Returns the function that gives the scene's nodes their ids. */
export async function nodeNamer(scene: Scene): Promise<(node: SceneNode) => string> {
  const key = await scene.windowKey();
  return (node) => scene.session.nodeIds.idOf(node, key, scene.probe.keys.lastDeath);
}
