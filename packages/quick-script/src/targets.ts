// From a key to what it stands for.
import { delegateAt } from "./delegates.ts";
import { describe, describeLoose, describeStage, describeWindow } from "./describe.ts";
import type { Element } from "./element.ts";
import { holderOf, isOwn } from "./keys.ts";
import type { Known } from "./objects.ts";
import { belongingsOfStage } from "./offstage.ts";
import { placeOf } from "./places.ts";
import type { Item } from "./qt.ts";
import { type AwayRow, delegateFor, describeRow, lineOf, rowOfKey } from "./rows.ts";
import { gone, refused, type Steps, unsupported } from "./session.ts";
import { sheetOf } from "./sheet.ts";
import { openPopups, type Stage, stages, stageWith } from "./stages.ts";
import { type Node, nodeOf } from "./tree.ts";

/** A window has no `node`. What is in no window has no `stage`: a closed popup, an item in one, or an action. */
export interface Target {
  known: Known;
  node?: Node;
  stage?: Stage;
  /** A row of the view `node` that has no delegate. */
  row?: AwayRow;
}

function findKey(key: string): Known | undefined {
  for (const stage of stages()) {
    const { nodes, popups, actions } = belongingsOfStage(stage);
    const all = [stage.known, ...nodes.map(({ known }) => known), ...popups, ...actions];
    const found = all.find((known) => known.key === key);
    if (found) return found;
  }
  return undefined;
}

export function targetFor(known: Known): Target {
  const { is } = known.type;
  const item = is.QQuickItem ? known.object : is.QQuickRangeSliderNode && known.object.handle;
  if (item) {
    const node = nodeOf(item as Item);
    return { known, node, stage: stageWith(node) };
  }
  for (const stage of stages()) {
    if (stage.known === known) return { known, stage };
    const node = is.QQuickPopup ? openPopups(stage).find(({ subject }) => subject === known) : undefined;
    if (node) return { known, node, stage };
  }
  return { known };
}

export function targetOf(key: string): Target {
  if (!isOwn(key)) {
    const stage = stages().find(({ widget }) => widget?.key === key);
    if (stage) return { known: stage.known, stage };
    throw gone();
  }
  const [own = "", ...part] = key.split("/");
  const known = holderOf(own) ?? findKey(own);
  if (!known) throw gone();
  const target = targetFor(known);
  const { node } = target;
  if (node && !node.isPopup && placeOf(node).slot !== known.slot) throw gone();
  if (part.length === 0) return target;
  if (!node?.subject.type.delegateRole) throw gone();
  const row = rowOfKey(node, part);
  const delegate = delegateAt(node, { line: lineOf(sheetOf(node), row.path), column: row.column });
  return delegate ? targetFor(delegate.known) : { ...target, row };
}

export function elementOf({ known, node, stage, row }: Target): Element {
  if (node) return row ? describeRow(describe(node, stage), row) : describe(node, stage);
  return stage ? describeStage(stage) : describeLoose(known);
}

export function stageOfKey(key: string): Stage {
  const { stage } = targetOf(key);
  if (stage) return stage;
  throw refused("hidden", "It is in no window. Open the popup or page that has it.");
}

export function nodeOfKey(key: string, needed: string): Target & { node: Node } {
  const target = targetOf(key);
  const { node } = target;
  if (node && !target.row) return { ...target, node };
  throw unsupported(`This needs ${needed}, and the element is a ${elementOf(target).role}.`);
}

/** The target of a key, after scrolling to the row if it stands for one. */
export function* scrolledTo(key: string): Steps<Target> {
  const target = targetOf(key);
  const { node, stage, row } = target;
  if (!node || !stage || !row || !placeOf(node).visible) return target;
  const line = lineOf(sheetOf(node), row.path);
  if (line < 0) throw gone();
  yield* delegateFor(node, stage, { line, column: row.column });
  // This checks that the delegate shows what was expected of it.
  return targetOf(key);
}

export function windowElement(key: string): Element | undefined {
  const stage = stages().find((each) => each.key === key && !each.widget);
  return stage && describeWindow(stage);
}
