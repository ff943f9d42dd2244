// What the probe tells of one selected node.
import { cropImage, HubError, type RgbaImage } from "@qt-mcp-hub/protocol";
import { probeVersionIn } from "../launch/running.ts";
import { type Batch, grid, Selection } from "../probe/batch.ts";
import { rowsOf } from "../probe/models.ts";
import { type PropertyValues, propertiesOf } from "../probe/properties.ts";
import { ITEM_MODEL, selectById } from "../probe/quick.ts";
import { RemoteView } from "../probe/remote-view.ts";
import { HEAP_SETTING, NODE_MODEL } from "../probe/scene-graph-guard.ts";
import { arg } from "../wire/arguments.ts";
import { textOf } from "../wire/cells.ts";
import { valueAs } from "../wire/values.ts";
import { staleNodeError } from "./node-ids.ts";
import { isQuiet, NODE_PROPERTIES, type OwnedNode, outlastProbation } from "./node-owner.ts";
import { kindOf, soloPath } from "./node-walk.ts";
import type { Scene } from "./scene.ts";

const BASE = "QuickSceneGraph";
const VERTICES = `${BASE}.sgGeometryVertexModel`;
const INDICES = `${BASE}.sgGeometryAdjacencyModel`;
const VALUES_ROLE = 258;
const MODE_ROLE = 257;
/** More than any node, material or shader has. They are asked for blindly, to be read in the selection's write. */
const MAX_ROWS = 24;
const MAX_STAGES = 6;
/** What most nodes stay within. Asking for a cell that does not exist costs almost as much as one that does. */
const USUAL_VERTICES = 8;
const USUAL_ATTRIBUTES = 2;
/** By QSGGeometry::DrawingMode. */
const DRAWING_MODES = ["points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip", "triangle_fan"];

/** For any node but an item's transform node. */
function requireSelectable({ app, probe, quick, content }: Scene, { node, item }: OwnedNode): void {
  // Text gets new nodes at any time. From 3.2 on all items do, when a window or a render mode is selected.
  const isText = item !== undefined && node.owner?.depth !== node.transformDepth;
  const isRenewed = (): boolean => isText || app.pid === undefined || probeVersionIn(app.pid) !== "3.1";
  if (quick.guard.maySelectNode(probe.keys.bornAt((item ?? content).info.id.address), isRenewed)) return;
  throw new HubError(
    "UNSUPPORTED",
    `This application may have destroyed items, after which the probe can crash on this node. Use hub_launch, or start it with QSG_RENDER_LOOP=basic GLIBC_TUNABLES=${HEAP_SETTING}.`,
  );
}

/**
 * Starts a batch that selects a node only if its item is still alive when the probe gets it. The protocol has no
 * conditions, but the probe acts only on the first newly selected row:
 *
 * 1. The root node and the wanted one are selected together, so only the root is looked at.
 * 2. The item is selected by id. Only if it is alive does that replace the selection, with its transform node.
 * 3. The wanted node is added, which is news only if step 2 worked.
 *
 * The node is found by hiding all others, at the cost of a new copy and a search. `inPlace` trusts its path instead.
 */
function selectNode(scene: Scene, { node, item }: OwnedNode, inPlace = false): { batch: Batch; worked(): boolean } {
  const path = inPlace ? node.path : soloPath(node);
  const isBelowTransform = item !== undefined && node.owner?.depth !== path.length;
  if (isBelowTransform || !item) requireSelectable(scene, { node, item });
  const batch = scene.quick.guard
    .attach(inPlace ? {} : { refresh: true, only: node.address })
    .clearSelection(ITEM_MODEL);
  if (isBelowTransform) batch.select(NODE_MODEL, [[0], path]);
  else if (!item || scene.quick.guard.maySelectAnyNode) batch.select(NODE_MODEL, [[0]]);
  const transform = item && batch.selectedBy(NODE_MODEL, () => selectById(batch, item.info.id));
  const alive = { value: false };
  if (isBelowTransform) batch.select(NODE_MODEL, [path], Selection.add);
  const cells = batch.cells(NODE_MODEL, [
    { path, column: 0 },
    { path, column: 1 },
    { path: path.slice(0, -1), column: 0 },
  ]);
  const details = batch.cells(NODE_PROPERTIES, grid([], 0, 1, [1]));
  batch.mark(() => {
    alive.value = !item?.removed;
  });
  const worked = (): boolean => {
    const [address, kind, parent] = cells.value;
    if (!alive.value || transform?.value.length === 0 || !address || !kind) return false;
    // The first property is the node's parent. The probe keeps the earlier details if it takes the node for freed.
    if (item && details.value[0]?.text !== parent?.text) return false;
    if (node.address === "") Object.assign(node, { address: address.text, kind: kindOf(kind.text) });
    return address.text === node.address;
  };
  // The details stay. Left as the current node, one that is then freed would send 3.1 into an endless loop.
  return { batch: scene.quick.guard.detach(batch.clearSelection(ITEM_MODEL)), worked };
}

/** `ask` is told whether the geometry models can be read even if the selection fails. */
async function inspect<T>(scene: Scene, target: OwnedNode, ask: (batch: Batch, hasGeometrySource: boolean) => T) {
  const { guard } = scene.quick;
  if (target.item) await outlastProbation(scene, [target.item]);
  if (!guard.maySelectAnyNode) await scene.probe.keys.readBirths(scene.operation);
  for (const inPlace of guard.takeCopy() && isQuiet(scene) ? [true, false] : [false]) {
    if (!inPlace && target.node.address === "") break;
    const source = guard.geometrySource;
    const { batch, worked } = selectNode(scene, target, inPlace);
    const settings = batch.settings(`${BASE}.controller`);
    const answer = ask(batch, source?.isThere === true);
    guard.geometrySource = undefined;
    await batch.send(scene.operation);
    if (!worked()) continue;
    const listed = settings.value.find(([name]) => name === "availableExtensions")?.[1];
    const extensions = (Array.isArray(listed) ? listed : []).map(textOf);
    const has = (extension: string): boolean => extensions.some((name) => name.endsWith(`.${extension}`));
    const { path, address } = target.node;
    guard.geometrySource = has("sgGeometry") ? { path, address, isThere: true } : source;
    return { answer, has };
  }
  throw staleNodeError();
}

function askProperties(batch: Batch, model: string): () => PropertyValues {
  const cells = batch.cells(`${BASE}.${model}`, grid([], 0, MAX_ROWS, [0, 1, 2]));
  return () => propertiesOf(rowsOf(cells.value));
}

function lacking(what: string, { node }: OwnedNode): HubError {
  return new HubError(
    "UNSUPPORTED",
    `This ${node.kind} node has no ${what} that the probe can read. Name a Geometry node.`,
  );
}

export async function readNodeProperties(scene: Scene, target: OwnedNode): Promise<PropertyValues> {
  return (await inspect(scene, target, (batch) => askProperties(batch, "properties"))).answer();
}

export interface Material {
  properties: PropertyValues;
  /** `source` is the shader's file after the probe has decoded it as text; empty if it has no file. */
  shaders: { stage: string; source: string }[];
}

function askMaterial(batch: Batch): () => Material {
  const properties = askProperties(batch, "materialPropertyModel");
  const stages = batch.cells(`${BASE}.shaderModel`, grid([], 0, MAX_STAGES, [0]));
  for (let row = 0; row < MAX_STAGES; row++) batch.call(`${BASE}.material`, "getShader", arg.int(row));
  const sources = batch.emitted(`${BASE}.material`, "gotShader");
  return () => ({
    properties: properties(),
    shaders: stages.value
      .map(({ text }, row) => ({
        // Shaders that were not loaded from a file have two rows with no names.
        stage: text.replace("Stage", "").toLowerCase() || (row === 0 ? "vertex" : "fragment"),
        source: textOf(sources.value[row]?.[0]),
      }))
      // The probe's order differs from run to run.
      .sort((a, b) => Number(b.stage === "vertex") - Number(a.stage === "vertex")),
  });
}

export async function readMaterial(scene: Scene, target: OwnedNode): Promise<Material> {
  const { answer, has } = await inspect(scene, target, askMaterial);
  if (!has("material")) throw lacking("material", target);
  return answer();
}

/** For right after a selection that is known to have worked. The answer counts only if the node is still there. */
async function readSelected<T>(scene: Scene, node: OwnedNode["node"], ask: (batch: Batch) => T): Promise<T> {
  const batch = scene.quick.guard.attach({});
  const answer = ask(batch);
  const inPlace = batch.cells(NODE_MODEL, [{ path: node.path, column: 0 }]);
  await scene.quick.guard.detach(batch).send(scene.operation);
  if (inPlace.value[0]?.text === node.address) return answer;
  const search = scene.quick.guard.attach({ only: node.address });
  const found = search.cells(NODE_MODEL, [{ path: soloPath(node), column: 0 }]);
  await scene.quick.guard.detach(search).send(scene.operation);
  if (found.value[0]?.text !== node.address) throw staleNodeError();
  return answer;
}

/** The geometry models are read along with the selection only if its failure would leave them on a live node. */
async function readGeometry<T extends object>(scene: Scene, target: OwnedNode, ask: (batch: Batch) => T): Promise<T> {
  const { answer, has } = await inspect(scene, target, (batch, isSafe) => (isSafe ? ask(batch) : undefined));
  if (!has("sgGeometry")) throw lacking("geometry", target);
  return answer ?? readSelected(scene, target.node, ask);
}

export interface Page {
  offset: number;
  limit: number;
}

export async function readVertices(scene: Scene, target: OwnedNode, { offset, limit }: Page) {
  const read = (rows: number, columns: number) =>
    readGeometry(scene, target, (batch) => ({
      counts: batch.counts(VERTICES, [[]]),
      headers: batch.headers(VERTICES, columns),
      cells: batch.cells(VERTICES, grid([], offset, rows, [...Array(columns).keys()])),
    }));
  const guess = await read(Math.min(limit, USUAL_VERTICES), USUAL_ATTRIBUTES);
  const { rows = 0, columns = 0 } = guess.counts.value[0] ?? {};
  const isWhole = Math.min(limit, rows - offset) <= USUAL_VERTICES && columns <= USUAL_ATTRIBUTES;
  const { counts, headers, cells } = isWhole ? guess : await read(limit, columns);
  const names = headers.value.slice(0, counts.value[0]?.columns).map((header) =>
    header
      .replace("Attribute", "")
      .replace(/(?<=.)[A-Z]/g, "_$&")
      .toLowerCase(),
  );
  // The probe takes every attribute to be as wide as the first, so it misplaces those after a colour's four bytes.
  const readable = names.includes("color") ? names.indexOf("color") + 1 : names.length;
  const numbers = (value: unknown): number[] =>
    Array.isArray(value) ? value.map((part) => Number(Number(part).toPrecision(7))) : [];
  return {
    total: counts.value[0]?.rows ?? 0,
    attributes: names.slice(0, readable),
    unreadable: names.slice(readable),
    vertices: rowsOf(cells.value).map((row) =>
      row.cells.slice(0, readable).map((cell) => numbers(cell?.roles.get(VALUES_ROLE))),
    ),
  };
}

export async function readIndices(scene: Scene, target: OwnedNode, { offset, limit }: Page) {
  const { counts, first, cells } = await readGeometry(scene, target, (batch) => ({
    counts: batch.counts(INDICES, [[]]),
    first: batch.cells(INDICES, grid([], 0, 1, [0])),
    cells: batch.cells(INDICES, grid([], offset, limit, [0])),
  }));
  return {
    total: counts.value[0]?.rows ?? 0,
    mode: DRAWING_MODES[Number(first.value[0]?.roles.get(MODE_ROLE))],
    indices: cells.value.map(({ roles }) => Number(roles.get(VALUES_ROLE))),
  };
}

/** Undefined for a node that has no geometry. */
export async function measureNode(
  scene: Scene,
  target: OwnedNode,
): Promise<{ vertices: number; material: Material } | undefined> {
  const { answer, has } = await inspect(scene, target, askMaterial);
  if (!has("sgGeometry")) return undefined;
  const counts = await readSelected(scene, target.node, (batch) => batch.counts(VERTICES, [[]]));
  return { vertices: counts.value[0]?.rows ?? 0, material: answer() };
}

/** Undefined unless the material has a plain texture. The probe offers those of text too, and crashes on them. */
export async function grabTexture(
  scene: Scene,
  target: OwnedNode,
): Promise<{ image: RgbaImage; atlas?: RgbaImage } | undefined> {
  const { answer, has } = await inspect(scene, target, (batch) => askProperties(batch, "materialPropertyModel"));
  if (!has("texture") || !answer().has("texture")) return undefined;
  const { batch, worked } = selectNode(scene, target);
  const check = (): void => {
    if (!worked()) throw staleNodeError();
  };
  const view = new RemoteView(scene.probe.connection, `${BASE}.texture.remoteView`);
  const { image, data } = await scene.frame(
    (operation) => view.frameAfter(batch, { check }, operation),
    () => {
      if (target.item?.removed) throw staleNodeError();
    },
  );
  const place = valueAs("rect", data);
  const part = place && cropImage(image, place);
  return part ? { image: part, atlas: image } : { image };
}
