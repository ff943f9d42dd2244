// A view's `model` can be an item model, a list, or a mere number.
import { grid } from "../../probe/batch.ts";
import { Column } from "../../probe/properties.ts";
import { type Path, Role } from "../../wire/cells.ts";
import { valueAs } from "../../wire/values.ts";
import type { Handle, Look } from "../look.ts";
import { type Data, type DataRow, ItemModel } from "../models.ts";
import { unsupported } from "../toolkit.ts";

const FIELDS_READ = 24;
/** Qt's default roles, of which only `display` is a text. */
const NOT_DATA = ["decoration", "edit", "toolTip", "statusTip", "whatsThis"];

function flat(length: number, headers: string[], cellsOf: (first: number, count: number) => Promise<string[][]>): Data {
  return {
    count: async (parent) => (parent.length === 0 ? length : 0),
    headers: async () => headers,
    async rows(parent, first, count): Promise<DataRow[]> {
      const existing = parent.length === 0 ? Math.min(count, length - first) : 0;
      const rows = existing > 0 ? await cellsOf(first, existing) : [];
      return rows.map((cells, index) => ({ path: [first + index], cells, enabled: true, flags: [] }));
    },
  };
}

async function listData(look: Look, view: Handle, list: Path, length: number): Promise<Data> {
  const [sample] = await look.below(view, [[...list, 0]], FIELDS_READ);
  // The probe lists the characters of a string as its entries.
  const names = [...(sample?.all.keys() ?? [])].filter((name) => !/^\d+$/.test(name));
  // Of a QObject, only its own properties are data.
  const fields = names.includes("metaObject") ? names.slice(1, names.indexOf("metaObject")) : names;
  return flat(length, fields.length > 0 ? fields : ["modelData"], async (first, count) => {
    const indexes = grid(list, first, count, [Column.value]);
    if (fields.length > 0) {
      const entries = await look.below(
        view,
        indexes.map(({ path }) => path),
        names.indexOf(fields.at(-1) ?? "") + 1,
      );
      return entries.map((entry) => fields.map((field) => entry.text(field)));
    }
    const cells = await look.ask(view, (batch) => batch.cells(`${view.base}.properties`, indexes));
    return cells.value.map(({ text }) => [text]);
  });
}

/** The probe asks a model for every role, and QML's TableModel prints a warning for each that it lacks. */
async function tableModelData(look: Look, model: Handle): Promise<Data> {
  const columns = await look.readAll(await look.findAll(await look.entries(model, "columns")), ["display"]);
  const fields = columns.map((column) => column?.text("display") ?? "");
  const { path, count } = await look.listAt(model, "rows");
  const data = flat(count, fields, async (first, wanted) => {
    const paths = grid(path, first, wanted, [0]).map((index) => index.path);
    return (await look.below(model, paths, FIELDS_READ)).map((row) => fields.map((field) => row.text(field)));
  });
  return {
    ...data,
    change: async (cell, act) => (await ItemModel.open(look, model.node.info.id)).write(cell, act, Role.display),
  };
}

export async function dataOfModel(look: Look, model: Handle): Promise<Data | undefined> {
  await look.learn([model]);
  if (look.isA(model.node, "QQmlDelegateModel")) return dataOf(look, model);
  if (look.isA(model.node, "QQmlTableModel")) return tableModelData(look, model);
  if (!look.isA(model.node, "QAbstractItemModel")) return undefined;
  const roles = valueAs("map", (await look.read(model, "roleNames")).all.get("roleNames")?.value);
  const named = [...(roles?.entries ?? [])].map(([role, name]) => [String(name), Number(role)] as const);
  return ItemModel.open(look, model.node.info.id, {
    roleNames: new Map(named.filter(([name]) => !NOT_DATA.includes(name))),
  });
}

/** Undefined for a model that has no data to read, such as an ObjectModel. */
export async function dataOf(look: Look, view: Handle): Promise<Data | undefined> {
  const model = (await look.read(view, "model")).all.get("model");
  const object = await look.find(model?.object);
  if (object) return dataOfModel(look, object);
  if (typeof model?.value === "number") {
    return flat(model.value, ["index"], async (first, count) =>
      Array.from({ length: count }, (_, row) => [`${first + row}`]),
    );
  }
  const { path, count } = await look.listAt(view, "model");
  return count > 0 ? listData(look, view, path, count) : flat(0, [], async () => []);
}

export async function needData(look: Look, view: Handle): Promise<Data> {
  const data = await dataOf(look, view);
  if (data) return data;
  throw unsupported("This view's model holds items, not data. Find them with qt_find_widgets.");
}
