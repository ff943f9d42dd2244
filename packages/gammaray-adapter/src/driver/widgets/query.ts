import {
  type Point,
  type Query,
  type QueryResult,
  type UiElement,
  type UiWindow,
  unlessGone,
} from "@qt-mcp-hub/protocol";
import { grid } from "../../probe/batch.ts";
import { Role as CellRole } from "../../wire/cells.ts";
import { contains } from "../geometry.ts";
import type { Look } from "../look.ts";
import { fitsQuery, VIEWS, wantsRole, windowKind } from "../toolkit.ts";
import { aimAt } from "./aim.ts";
import { ENTRY_ROLES, entriesOf } from "./bars.ts";
import type { Modality } from "./modality.ts";
import { ViewRows } from "./rows.ts";
import { Survey, type Widget, windowOf } from "./survey.ts";
import { elementOf, type Target, targetOf } from "./target.ts";

const ATTRIBUTE_ROWS = { first: 20, count: 20 };
const STATES = [
  ["minimized", "minimized"],
  ["fullScreen", "fullscreen"],
  ["maximized", "maximized"],
] as const;
const WINDOW_PROPERTIES = [
  "windowFlags",
  "isActiveWindow",
  "minimumSize",
  "maximumSize",
  "minimized",
  "maximized",
  "fullScreen",
];

export async function windows(look: Look, includeHidden: boolean, modality: Modality): Promise<UiWindow[]> {
  const survey = await Survey.open(look);
  const described = await survey.describe(await survey.windows(includeHidden));
  const visible = [...described].flatMap(([window, element]) => (element.visible ? [window] : []));
  await modality.update(survey, visible);
  const modal = await modality.modalAmong(survey, visible);
  const read = await look.readAll([...described.keys()], WINDOW_PROPERTIES);
  return [...described].flatMap(([window, element], index) => {
    const values = read[index];
    if (!values) return [];
    const { x, y } = survey.values(window).rect("geometry");
    const kind = survey.is(window, "QMainWindow") ? "main" : windowKind(values.number("windowFlags"));
    return {
      ...element,
      kind,
      modal: modal.includes(window),
      active: values.flag("isActiveWindow"),
      position: { x, y },
      state: STATES.find(([name]) => values.flag(name))?.[1] ?? "normal",
      minimumSize: values.size("minimumSize"),
      maximumSize: values.size("maximumSize"),
    };
  });
}

async function partsOf(survey: Survey, widget: Widget, query: Query): Promise<QueryResult> {
  const { role } = widget.kind;
  const entryRole = Object.entries(ENTRY_ROLES).find(([owner]) => owner === role)?.[1];
  const isView = VIEWS.includes(role) && query.objectName === undefined && wantsRole(query, "row", "cell");
  const hasEntries =
    entryRole && wantsRole(query, entryRole) && (query.objectName === undefined || entryRole === "menuitem");
  const elements = hasEntries ? (await entriesOf(survey, widget)).map(({ element }) => element) : [];
  if (!isView || !(await survey.element(widget)).visible) return { elements };
  const rows = await (await ViewRows.open(survey, widget)).elements(query);
  return { ...rows, elements: [...elements, ...rows.elements] };
}

export async function query(look: Look, wanted: Query, fresh: boolean): Promise<QueryResult> {
  const { className, objectName, visible, depth = Number.POSITIVE_INFINITY } = wanted;
  const target = wanted.root === undefined ? undefined : await targetOf(look, wanted.root);
  if (target?.entry || target?.cell)
    return { elements: [await elementOf(target)].filter((each) => fitsQuery(wanted, each)) };
  const survey = target?.survey ?? (await Survey.open(look));
  // Reading a widget's state costs more than knowing of it, so a search by name or class does not prune.
  const onlyVisible = visible === true && objectName === undefined && className === undefined;
  const elements: UiElement[] = [];
  let incomplete: string | undefined;
  for (const root of target ? [target.widget] : await survey.windows(visible !== true)) {
    const all = await survey.walk(root, { onlyVisible, fresh });
    const inScope = all.filter((widget) => (widget.listed || widget === root) && widget.depth - root.depth <= depth);
    const fitting = inScope.filter(
      (widget) =>
        wantsRole(wanted, survey.roleOf(widget)) &&
        (className === undefined || survey.is(widget, className)) &&
        (objectName === undefined || widget.node.info.objectName === objectName),
    );
    elements.push(...(await survey.describe(fitting)).values());
    // The names of actions are worth a look only once no widget has the name.
    if (className !== undefined || (objectName !== undefined && !fresh)) continue;
    for (const widget of inScope.filter((each) => each.depth - root.depth < depth)) {
      const parts = await unlessGone(partsOf(survey, widget, wanted));
      elements.push(...(parts?.elements ?? []));
      incomplete ??= parts?.incomplete;
    }
  }
  return { elements: elements.filter((element) => fitsQuery(wanted, element)), incomplete };
}

export async function lineageOf(target: Target): Promise<UiElement[]> {
  const { survey, widget, entry, cell } = target;
  const elements = entry || cell ? [await elementOf(target)] : [];
  if (cell?.column !== undefined) elements.push(await cell.rows.element({ row: cell.row }));
  for (let each: Widget | undefined = widget; each; each = each.holder) elements.push(await survey.element(each));
  return elements;
}

/** The topmost visible widget at a point of a window. */
export async function widgetAt(survey: Survey, inWindow: Widget, point: Point): Promise<Widget | undefined> {
  const { all } = await (await aimAt(survey, inWindow)).elementsAt(point, survey.look.operation);
  const hits: Widget[] = [];
  for (const id of all) hits.push(...[await survey.find(id)].filter((widget) => widget !== undefined));
  await survey.read(hits);
  for (const hit of hits) {
    // The probe also lists the widgets of other windows that have their parent in this one.
    const elsewhere = windowOf(hit) !== windowOf(inWindow);
    if (elsewhere || !survey.values(hit).flag("visible") || !contains(survey.place(hit).seen, point)) continue;
    if (!(await letsMouseThrough(survey, hit))) return hit;
  }
  return undefined;
}

/** Qt::WA_TransparentForMouseEvents, which is a row of the probe's list of attributes. */
async function letsMouseThrough(survey: Survey, widget: Widget): Promise<boolean> {
  const model = `${widget.base}.widgetAttributeModel`;
  const cells = await survey.look.ask(widget, (batch) =>
    batch.cells(model, grid([], ATTRIBUTE_ROWS.first, ATTRIBUTE_ROWS.count, [0])),
  );
  return cells.value.some(
    ({ text, roles }) => text === "TransparentForMouseEvents" && Number(roles.get(CellRole.checkState)) !== 0,
  );
}

export async function elementAt(look: Look, windowKey: string, point: Point): Promise<UiElement | undefined> {
  const { survey, widget: window } = await targetOf(look, windowKey);
  const hit = await widgetAt(survey, window, point);
  const widget = hit?.listed ? hit : hit?.holder;
  if (!widget) return undefined;
  const entry = (await entriesOf(survey, widget)).find(({ element }) => contains(element.rect, point));
  const rows = !entry && VIEWS.includes(widget.kind.role) ? await ViewRows.open(survey, widget) : undefined;
  const spot = await rows?.spotAt(point);
  return elementOf({ survey, widget, entry, cell: rows && spot && { ...spot, rows } });
}
