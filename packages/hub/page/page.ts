// The inspector page: what is selected, and which part shows each piece of an update.
import type { AppSummary, Choice, Details, Freshness, Scene, TreeNode, Update } from "../src/inspector/messages.ts";
import { showCalls } from "./calls.ts";
import { connect } from "./connection.ts";
import { DetailsPanel } from "./details.ts";
import { byId, setText, showPills } from "./dom.ts";
import { bindKeys } from "./keys.ts";
import { addLines, clearLines } from "./lines.ts";
import { Stage } from "./stage.ts";
import { showStop } from "./stop.ts";
import { Tree } from "./tree.ts";

const NO_SCENE: Scene = { windows: [], nodes: [], notes: [] };
const NO_APPLICATION = byId("empty").textContent;

let apps: AppSummary[] = [];
let watched: string | undefined;
let scene = NO_SCENE;
let freshness: Freshness = { live: true };
let details: Details | undefined;
let choice: Choice = {};
let pinned = false;
let pointed: string | undefined;

const actions = {
  point(node: TreeNode | undefined): void {
    if (node?.key === pointed) return;
    pointed = node?.key;
    if (node && !pinned) select(node.key);
    else showSelection();
  },
  pin(node: TreeNode): void {
    pinned = true;
    select(node.key);
  },
};
const tree = new Tree(actions);
const stage = new Stage(actions);
const panel = new DetailsPanel();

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
  const nodeOf = (key: string | undefined): TreeNode | undefined => scene.nodes.find((node) => node.key === key);
  const node = nodeOf(choice.element);
  stage.mark(node, nodeOf(pointed));
  panel.show(node, node && details?.key === node.key ? details : undefined, freshness.live);
  setText(byId("pin"), !node ? "" : pinned ? "Pinned · Esc lets go" : "Click to pin");
}

/** Choosing an application or a window holds the page there, and "Follow" gives it back to the agent. */
function showChoices(): void {
  const press = (what: "app" | "window") => (value: string | undefined) => {
    choose({ [what]: value });
    showChoices();
  };
  const follow = (what: "app" | "window", count: number) =>
    count > 1 ? [{ value: undefined, text: "Follow", state: "follow", pressed: choice[what] === undefined }] : [];
  const appPills = apps.map(({ id, state }) => ({ value: id, text: id, state, pressed: id === watched }));
  showPills(byId("apps"), [...appPills, ...follow("app", apps.length)], press("app"));
  const windows = scene.windows.map(({ key, title }) => ({ value: key, text: title, pressed: key === scene.window }));
  showPills(byId("windows"), [...windows, ...follow("window", windows.length)], press("window"));
}

function forgetApplication(next: string | undefined): Update {
  watched = next;
  details = undefined;
  pinned = false;
  choice = { app: choice.app };
  select(undefined);
  clearLines();
  return { apps, scene: NO_SCENE, picture: null, freshness: { live: true } };
}

async function apply(received: Update): Promise<void> {
  const update = received.watching ? { ...forgetApplication(received.watching.app), ...received } : received;
  apps = update.apps ?? apps;
  scene = update.scene ?? scene;
  freshness = update.freshness ?? freshness;
  details = update.details ?? details;
  if (update.apps) {
    const app = apps.find(({ id }) => id === watched);
    setText(byId("facts"), app?.description ?? "");
    setText(byId("empty"), app ? "No picture." : NO_APPLICATION);
    showStop(app?.stop);
  }
  if (update.scene) {
    stage.nodes = scene.nodes;
    tree.show(scene.nodes);
    setText(byId("notes"), scene.notes.join(" "));
    pinned &&= scene.nodes.some(({ key }) => key === choice.element);
  }
  if (update.calls) showCalls(update.calls);
  if (update.lines) addLines(update.lines);
  const decoded = update.picture === undefined ? undefined : stage.showPicture(update.picture);
  stage.showFreshness(freshness);
  showChoices();
  showSelection();
  await decoded;
}

const tellHub = connect({
  opened: () => choose({}),
  update: apply,
  lost: () => void apply({ freshness: { live: false, reason: "The page has lost the hub, so all it shows is old" } }),
});
clearLines();
document.onvisibilitychange = () => choose({});
bindKeys(() => {
  pinned = false;
  select(pointed);
});
