import { basename } from "node:path";
import { defineAppTool, HubError, MASK, type Reply } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { fileOf, shortTypeName, sourceOf } from "../probe/names.ts";
import { isKnown, type KnownNode } from "../probe/object-tree.ts";
import type { PropertyValues } from "../probe/properties.ts";
import { ItemFlag, type ItemLabel } from "../probe/quick.ts";
import { holdsPassword } from "../scene/bindings.ts";
import type { Scene } from "../scene/scene.ts";
import { rectText } from "../scene/visibility.ts";
import { readWindows } from "../scene/windows.ts";
import { probeSession } from "../session.ts";
import { cutNote, DISTURBED, outlineCharacters, renderOutline, treeArguments, withAncestors } from "./outline.ts";
import { describeWindow, pickWindow, withItem, withQuick, withWindow } from "./target.ts";

/** No line is shorter, so no more items than this allows are read. */
const SHORTEST_LINE = 52;
const TEXT_CHARACTERS = 40;
const SHOWN_PROPERTIES = ["x", "y", "width", "height", "text", "echoMode"];
const FLAG_NAMES = [
  [ItemFlag.invisible, "hidden"],
  [ItemFlag.zeroSize, "zero-size"],
  [ItemFlag.outOfView, "out-of-view"],
  [ItemFlag.activeFocus, "focused"],
] as const;

export const listQuickWindows = defineAppTool({
  name: "gammaray_list_quick_windows",
  description: "List the Qt Quick windows, hidden ones too.",
  profile: "automation",
  effect: "read",
  needs: probeSession,
  when: "running",
  input: z.strictObject({}),
  run: (_, call) =>
    withQuick(call, async (quick) => {
      const windows = (await readWindows(call.target.probe, quick, call)).map((window, index) => ({
        index,
        ...describeWindow(call, window),
        selected: window.key === call.target.chosenWindow || undefined,
      }));
      return { data: { windows } };
    }),
});

export const selectQuickWindow = defineAppTool({
  name: "gammaray_select_quick_window",
  description: "Choose the window that gammaray_* tools use when a call names none: by index, or by id or title.",
  profile: "automation",
  effect: "session",
  needs: probeSession,
  when: "running",
  input: z.strictObject({ index: z.int().min(0).optional(), window: z.string().optional() }),
  async run({ index, window: wanted }, call) {
    if ((index === undefined) === (wanted === undefined))
      throw new HubError("INVALID_ARGUMENT", "Give either index or window.");
    return withQuick(call, async (quick) => {
      const windows = await readWindows(call.target.probe, quick, call);
      const window = index === undefined ? pickWindow(call, windows, wanted) : windows[index];
      if (!window) {
        throw new HubError(
          "WIDGET_NOT_FOUND",
          `There is no window ${index}: gammaray_list_quick_windows has ${windows.length}, counted from 0.`,
        );
      }
      await quick.selectWindow(window.object, call);
      call.target.chosenWindow = window.key;
      return { data: { selected: describeWindow(call, window) } };
    });
  },
});

interface Shown {
  key: string;
  label: ItemLabel;
  values: PropertyValues;
}

function parentOf(item: KnownNode): KnownNode | undefined {
  return isKnown(item.parent) ? item.parent : undefined;
}

function shownText(values: PropertyValues): string | undefined {
  const text = values.get("text")?.value;
  if (typeof text !== "string" || text === "") return undefined;
  if (holdsPassword(values)) return MASK;
  return JSON.stringify(text.length > TEXT_CHARACTERS ? `${text.slice(0, TEXT_CHARACTERS)}…` : text);
}

/** Lines name a file by its base name unless another has taken that, and the reply lists the paths once. */
function fileNamer() {
  const paths = new Map<string, string>();
  const name = (path: string): string => {
    const short = basename(path);
    if (!paths.has(short)) paths.set(short, path);
    return paths.get(short) === path ? short : path;
  };
  return { name, paths: () => [...paths.values()] };
}

async function matching(scene: Scene, items: readonly KnownNode[], filter: string): Promise<KnownNode[]> {
  const labels = await scene.quick.labels(items, scene.operation);
  return items.filter(({ info }, index) => {
    const words = [shortTypeName(info.typeName), labels[index]?.name, basename(sourceOf(labels[index]?.created) ?? "")];
    return words.some((word) => word?.toLowerCase().includes(filter.toLowerCase()));
  });
}

async function listItems(
  scene: Scene,
  root: KnownNode,
  query: { depth?: number; filter?: string; max_tokens?: number },
): Promise<Reply> {
  const { app, quick, operation } = scene;
  const { depth, filter } = query;
  const characters = outlineCharacters(query.max_tokens);
  const limit = Math.ceil(characters / SHORTEST_LINE);
  const walk = await quick.items.walk(root, filter ? { depth } : { depth, limit, fresh: true }, operation);
  const matches = filter ? await matching(scene, walk.nodes, filter) : undefined;
  const items = matches ? withAncestors(walk.nodes, matches.slice(0, limit), parentOf) : walk.nodes;
  if (matches) await quick.items.load(items, { info: "fresh" }, operation);
  const labels = await quick.labels(items, operation);
  const values = await quick.read(items, SHOWN_PROPERTIES, operation);
  const keys = await scene.keysOf(items);
  const shown = new Map<KnownNode, Shown>();
  for (const [index, item] of items.entries()) {
    const [key, label, own] = [keys[index], labels[index], values[index]];
    if (key && label && own) shown.set(item, { key, label, values: own });
  }

  const files = fileNamer();
  const number = (item: KnownNode, name: string): number => Number(shown.get(item)?.values.get(name)?.value);
  const line = (item: KnownNode): string => {
    const { key = "", label: { name, created } = {}, values: own = new Map() } = shown.get(item) ?? {};
    const [x = 0, y = 0, width = 0, height = 0] = SHOWN_PROPERTIES.map((property) => number(item, property));
    const flags = FLAG_NAMES.filter(([flag]) => item.info.flags & flag).map(([, word]) => word);
    const source = created && `${files.name(fileOf(created.url))}:${created.line}`;
    const parts = [shortTypeName(item.info.typeName), name && `#${name}`, shownText(own)];
    return [...parts, rectText({ x, y, width, height }), ...flags, source, app.ids.idOf(key)].filter(Boolean).join(" ");
  };
  // The probe has siblings in the order of their addresses.
  const declared = (item: KnownNode): number => shown.get(item)?.label.created?.line ?? 0;
  const compare = (a: KnownNode, b: KnownNode): number =>
    declared(a) - declared(b) || number(a, "y") - number(b, "y") || number(a, "x") - number(b, "x");
  const childCount = (item: KnownNode): number => (matches ? 0 : (item.children?.length ?? 0));
  const outline = renderOutline([...shown.keys()], { parent: parentOf, line, childCount, compare }, characters);
  const data = {
    window: app.ids.idOf((await scene.window()).key),
    shown: outline.shown,
    matches: matches?.length,
    files: files.paths(),
    cut: cutNote({ ...outline, full: outline.full || (matches?.length ?? 0) > limit }),
    incomplete: walk.disturbed || shown.size < items.length ? DISTURBED : undefined,
  };
  return { data, outline: outline.text };
}

export const listQuickItems = defineAppTool({
  name: "gammaray_list_quick_items",
  description:
    "The whole QML item tree: type, id, geometry in the parent, flags, source line. filter matches type, name or file.",
  profile: "core",
  effect: "read",
  needs: probeSession,
  when: "running",
  input: z.strictObject({ root: z.string().optional(), filter: z.string().optional(), ...treeArguments }),
  run: ({ root, window, ...query }, call) =>
    root === undefined
      ? withWindow(call, window, (scene) => listItems(scene, scene.content, query))
      : withItem(call, { widget_id: root, window }, (scene, item) => listItems(scene, item, query)),
});
