// The inspector page: what is selected, and which part shows each piece of an update.
import type {
  AppSummary,
  Choice,
  Details,
  Freshness,
  Hit,
  Point,
  TreeNode,
  Update,
  WindowTree,
} from "../src/inspector/messages.ts";
import { cutOffCalls, showCalls } from "./calls.ts";
import { connect } from "./connection.ts";
import { DetailsPanel } from "./details.ts";
import { byId, setText, showPills } from "./dom.ts";
import { showFlameChart } from "./flame.ts";
import { bindKeys } from "./keys.ts";
import { addLines, clearLines } from "./lines.ts";
import { openPane, showPanes } from "./panes.ts";
import { PictureView } from "./picture.ts";
import { HitTest } from "./pointing.ts";
import { showStop } from "./stop.ts";
import { Tree } from "./tree.ts";

const NO_WINDOW: WindowTree = { windows: [], nodes: [], notes: [] };
const NO_APPLICATION = byId("empty").textContent;

let apps: AppSummary[] = [];
let watched: string | undefined;
let shown = NO_WINDOW;
let freshness: Freshness = { live: true };
let details: Details | undefined;
let choice: Choice = {};
let pinned = false;
let pointed: string | undefined;
/** Where the pointer is in the picture. */
let pointer: Point | undefined;
/** A click in the picture, until the application has said what is on top there. */
let click: Point | undefined;

const hits = new HitTest();
const tree = new Tree({ point, pin });
const picture = new PictureView({ move: pointAt, click: pinAt });
const panel = new DetailsPanel(() => {
  pinned = true;
  showSelection();
});

function point(node: TreeNode | undefined): void {
  if (node?.key === pointed) return;
  pointed = node?.key;
  if (node && !pinned) select(node.key);
  else showSelection();
}

function pin(node: TreeNode | undefined): void {
  pinned = node !== undefined;
  click = undefined;
  panel.cancelCopy();
  select(node?.key);
}

function pointAt(place: Point | undefined): void {
  pointer = place;
  const found = place && hits.at(place);
  if (found?.overlap && !found.answered && !choice.point && freshness.live) choose({ point: place });
  point(found?.node);
}

function pinAt(place: Point): void {
  const { node, overlap } = hits.at(place);
  if (!node) return;
  pin(node);
  if (!overlap || !freshness.live) return;
  click = place;
  choose({ point: place });
  showSelection();
}

function learn(hit: Hit): void {
  hits.learn(hit);
  if (hit.x !== choice.point?.x || hit.y !== choice.point.y) return;
  choose({ point: undefined });
  const clicked = click && hits.at(click).node;
  click = undefined;
  if (clicked) select(clicked.key);
}

function choose(change: Choice): void {
  choice = { ...choice, ...change, hidden: document.hidden };
  tellHub(choice);
}

function select(element: string | undefined): void {
  choose({ element });
  tree.select(element);
  showSelection();
}

function showSelection(): void {
  const nodeOf = (key: string | undefined): TreeNode | undefined => shown.nodes.find((node) => node.key === key);
  const node = nodeOf(choice.element);
  const isKnown = node && details?.key === node.key && !(click && freshness.live);
  picture.mark(node, nodeOf(pointed));
  panel.show(node, isKnown ? details : undefined, freshness.live);
  setText(byId("pin"), !node ? "" : pinned ? "Pinned · Esc lets go" : "Click to pin");
}

/** Choosing an application or a window holds the page there, and "Follow" gives it back to the agent. */
function showChoices(): void {
  const press = (what: "app" | "window") => (value: string | undefined) => {
    choose({ [what]: value });
    showChoices();
  };
  const follow = (what: "app" | "window", pills: readonly { value: string }[]) => {
    const pressed = !pills.some(({ value }) => value === choice[what]);
    return pills.length > 1 || !pressed ? [{ value: undefined, text: "Follow", state: "follow", pressed }] : [];
  };
  const appPills = apps.map(({ id, state }) => ({ value: id, text: id, state, pressed: id === watched }));
  showPills(byId("apps"), [...follow("app", appPills), ...appPills], press("app"));
  const windows = shown.windows.map(({ key, title }) => ({ value: key, text: title, pressed: key === shown.window }));
  showPills(byId("windows"), [...follow("window", windows), ...windows], press("window"));
}

function forgetApplication(next: string | undefined): Update {
  watched = next;
  details = undefined;
  choice = { app: choice.app };
  pin(undefined);
  showFlameChart(undefined);
  clearLines();
  picture.zoom.fit();
  return { apps, tree: NO_WINDOW, picture: null, freshness: { live: true } };
}

async function apply(received: Update): Promise<void> {
  const update = received.watching ? { ...forgetApplication(received.watching.app), ...received } : received;
  apps = update.apps ?? apps;
  shown = update.tree ?? shown;
  freshness = update.freshness ?? freshness;
  details = update.details ?? details;
  if (update.apps) {
    const app = apps.find(({ id }) => id === watched);
    setText(byId("facts"), app?.description ?? "");
    setText(byId("empty"), app ? "No picture." : NO_APPLICATION);
    document.body.classList.toggle("several-apps", apps.length > 1);
    showStop(app);
  }
  if (update.tree) {
    hits.nodes = shown.nodes;
    tree.show(shown.nodes);
    setText(byId("notes"), shown.notes.join(" "));
    pinned &&= shown.nodes.some(({ key }) => key === choice.element);
  }
  if (update.calls) showCalls(update.calls);
  if (update.lines) addLines(update.lines);
  if (update.profile) {
    showFlameChart(update.profile);
    // One that was just recorded is news.
    if (update.watching) showPanes();
    else openPane("profile");
  }
  const decoded = update.picture === undefined ? undefined : picture.show(update.picture);
  if (update.hit) learn(update.hit);
  if (update.hit && pointer) pointAt(pointer);
  picture.showFreshness(freshness);
  showChoices();
  showSelection();
  await decoded;
}

const tellHub = connect({
  opened: () => choose({}),
  update: apply,
  lost(): void {
    cutOffCalls();
    const seenAt = freshness.live ? Date.now() : freshness.seenAt;
    void apply({ freshness: { live: false, reason: "The hub is gone", seenAt } });
  },
});
clearLines();
document.onvisibilitychange = () => choose({});
bindKeys({
  copy: (what) => panel.copy(what),
  unpin(): void {
    pin(undefined);
    select(pointed);
  },
});
