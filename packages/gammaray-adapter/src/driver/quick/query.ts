import { type Query, type QueryResult, type UiElement, type UiWindow, unlessGone } from "@qt-mcp-hub/protocol";
import { goneError } from "../../probe/keys.ts";
import { shortTypeName } from "../../probe/names.ts";
import { plus } from "../geometry.ts";
import { GENERIC } from "../kind.ts";
import type { Handle, Look } from "../look.ts";
import { mentions } from "../text.ts";
import { fitsQuery, SCENE_CHANGED, VIEWS, wantsRole } from "../toolkit.ts";
import { FIELDS, KINDS } from "./kinds.ts";
import { rowElement, rowOfKey, rowsScrolledAway } from "./rows.ts";
import { Scene } from "./scene.ts";
import { allStages, awaitFrame, openPopups, POPUP_WINDOW, type Stage } from "./stage.ts";
import { type Item, inherits, nameOf } from "./structure.ts";
import { isItem, type Target, targetOf } from "./target.ts";

/** An object that is in no window, as it is while its popup is closed. */
async function looseElement(look: Look, object: Handle, windowKey?: string): Promise<UiElement> {
  const kind = look.byClass(object.node, KINDS) ?? GENERIC;
  const values = await look.read(object, "enabled", ...(kind.texts ?? []), ...(kind.states ?? []));
  const window = windowKey ?? (await allStages(look))[0]?.element.key ?? "";
  return {
    key: await look.keyOf(object),
    parentKey: window,
    windowKey: window,
    role: kind.role,
    className: shortTypeName(object.className),
    objectName: await look.nameOf(object),
    text: kind.text?.(values) || undefined,
    visible: false,
    enabled: values.flag("enabled"),
    ...kind.state?.(values),
  };
}

async function popupWindow(
  look: Look,
  { element: window, handle }: Stage,
  popup: Handle,
  item: Handle,
): Promise<UiWindow> {
  const element = await looseElement(look, popup, window.key);
  const { node } = popup;
  const own = await look.read(popup, "modal", "activeFocus");
  const values = await look.read(item, "x", "y", "width", "height");
  const rect = { ...values.point("x", "y"), ...values.extent("width", "height") };
  return {
    ...element,
    visible: true,
    rect,
    kind: look.isA(node, "QQuickToolTip") ? "tooltip" : element.role === "dialog" ? "dialog" : "popup",
    modal: (own.flag("modal") || (handle.className === POPUP_WINDOW && window.modal)) && element.role !== "menu",
    active: own.flag("activeFocus"),
    position: plus(window.position, rect),
    state: "normal",
  };
}

export async function windows(look: Look, includeHidden: boolean): Promise<UiWindow[]> {
  const found: (UiWindow | undefined)[] = [];
  for (const stage of await allStages(look)) {
    const { visible } = stage.element;
    // A popup that has a window of its own is listed as the popup.
    if ((visible || includeHidden) && stage.handle.className !== POPUP_WINDOW) found.push(stage.element);
    for (const { popup, item } of visible ? ((await unlessGone(openPopups(look, stage.handle))) ?? []) : []) {
      found.push(await unlessGone(popupWindow(look, stage, popup, item)));
    }
  }
  return found.filter((window) => window !== undefined);
}

export async function lineageOf(look: Look, target: Target): Promise<UiElement[]> {
  const { object, scene } = target;
  if (!scene) return [await looseElement(look, object)];
  if (!isItem(target)) return [scene.stage.element];
  const chain: Item[] = [];
  for (let each: Item | undefined = target.item; each; each = each.holder) chain.push(each);
  await scene.locate(chain);
  if (scene.isReused(target.item)) throw goneError();
  await scene.describe(chain);
  const elements: UiElement[] = [];
  for (const item of chain) elements.push(await scene.element(item));
  if (elements[0] && target.part.length > 0) {
    const { row, column } = await rowOfKey(target);
    elements.unshift(rowElement(elements[0], row, column));
  }
  return [...elements, scene.stage.element];
}

/** A closed popup has no place in the scene, but it can be found by its name, as a closed widget dialog can. */
async function closedPopups({ look, stage }: Scene, wantedName: string | undefined): Promise<UiElement[]> {
  const { nodes } = await look.probe.objects.tree.walk(stage.handle.node, {}, look.operation);
  const likely = nodes
    .filter(({ info }) => /(Menu|Popup|Dialog|Drawer)(_QML|$)/.test(info.className))
    .map((node) => look.handle(node));
  await look.learn(likely);
  const elements: (UiElement | undefined)[] = [];
  for (const popup of likely.filter(({ node }) => look.isA(node, "QQuickPopup"))) {
    const name = await look.nameOf(popup);
    if (name === wantedName && !(await look.read(popup, "visible")).flag("visible"))
      elements.push(await unlessGone(looseElement(look, popup, stage.element.key)));
  }
  return elements.filter((element) => element !== undefined);
}

async function queryScene(scene: Scene, root: Item | undefined, query: Query, fresh: boolean): Promise<QueryResult> {
  const { className, objectName, text, visible, depth = Number.POSITIVE_INFINITY } = query;
  const { items, disturbed } = await scene.itemsUnder(root, fresh);
  const inScope = items.filter((item) => (item.listed || item === root) && item.depth - (root?.depth ?? 0) <= depth);
  let wanted = inScope.filter(
    (item) =>
      wantsRole(query, item.role) &&
      (className === undefined || inherits(item.classes, className)) &&
      (objectName === undefined || nameOf(item) === objectName),
  );
  if (text !== undefined) {
    wanted = wanted.filter(({ role, kind }) => kind.text || role !== "generic");
    const wrappers = wanted.flatMap(({ role, control }) => (control && FIELDS.includes(role) ? [control] : []));
    await scene.readTexts([...new Set([...wanted, ...wrappers])]);
    wanted = wanted.filter((item) => mentions(Object.values(scene.texts(item)), text));
  }
  const described = [...(await scene.describe(wanted, visible === true))];
  const elements = described.flatMap(([item, element]) => (item !== root && scene.repeats(item) ? [] : [element]));
  const { element: window, handle } = scene.stage;
  await scene.look.learn([handle]);
  if (!root && (className === undefined || inherits(scene.look.classes(handle.node), className)))
    elements.unshift(window);

  if (fresh && !root && visible !== true) elements.push(...(await closedPopups(scene, objectName)));

  let incomplete = disturbed ? SCENE_CHANGED : undefined;
  if (text !== undefined && objectName === undefined && className === undefined && wantsRole(query, "row", "cell")) {
    const views = inScope.filter(({ role }) => VIEWS.includes(role));
    await scene.locate(views, true);
    for (const view of views.filter((each) => scene.place(each)?.visible)) {
      const away = await unlessGone(rowsScrolledAway(scene, view, query));
      elements.push(...(away?.elements ?? []));
      incomplete ??= away?.incomplete;
    }
  }
  return { elements: elements.filter((element) => fitsQuery(query, element)), incomplete };
}

/** `settled` has the keys of the windows that have drawn a frame since the last input. */
export async function query(look: Look, wanted: Query, fresh: boolean, settled: Set<string>): Promise<QueryResult> {
  const settle = async (scene: Scene): Promise<Scene> => {
    if (!settled.has(scene.stage.element.key)) await awaitFrame(look, scene.stage);
    settled.add(scene.stage.element.key);
    return scene;
  };
  if (wanted.root !== undefined) {
    const target = await targetOf(look, wanted.root);
    if (target.scene && target.part.length === 0)
      return queryScene(await settle(target.scene), target.item, wanted, fresh);
    return { elements: (await lineageOf(look, target)).slice(0, 1).filter((element) => fitsQuery(wanted, element)) };
  }
  const results: QueryResult[] = [];
  for (const stage of await allStages(look)) {
    if (wanted.visible && !stage.element.visible) continue;
    const scene = await unlessGone(Scene.open(look, stage).then(settle));
    if (!scene) continue;
    const result = await unlessGone(queryScene(scene, undefined, wanted, fresh));
    results.push(result ?? { elements: [], incomplete: SCENE_CHANGED });
  }
  return {
    elements: results.flatMap(({ elements }) => elements),
    incomplete: results.find((each) => each.incomplete)?.incomplete,
  };
}
