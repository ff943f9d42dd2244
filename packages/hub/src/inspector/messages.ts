// What the hub and the inspector page say to each other. The page shares this file, so it imports nothing.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface StackLine {
  function?: string;
  file?: string;
  line?: number;
}

export interface Stop {
  title: string;
  crashed: boolean;
  /** Of the code that stopped. */
  language: string;
  /** Numbered lines around the stop. The current one has `>` after its number. */
  source: string[];
  stacks: { language: string; frames: StackLine[] }[];
}

export interface AppSummary {
  id: string;
  state: "running" | "paused" | "exited";
  /** Its process and drivers, or how it ended. */
  description: string;
  stop?: Stop;
  /** The end of its stderr, if it ended with a failure. */
  lastError?: string;
}

/** An exception that nothing caught. */
export interface Raised {
  title: string;
  traceback: string;
}

export interface CallSummary {
  id: number;
  tool: string;
  app?: string;
  /** Without anything that was typed or set. */
  args: string;
  startedAt: number;
  /** Absent while it runs. */
  durationMs?: number;
  error?: { code: string; message?: string };
  /** The first exception in its application while it ran, and how many there were. */
  raised?: Raised & { count: number };
}

export interface Line {
  pane: "log" | "output";
  time: number;
  /** A log level, `exception`, or a stream's name. */
  kind: string;
  text: string;
  traceback?: string;
}

export interface TreeNode {
  key: string;
  depth: number;
  role: string;
  className: string;
  name?: string;
  caption?: string;
  states: string[];
  /** The part of it that shows in the picture, in logical units. */
  box?: Box;
  /** Among the nodes of one root, a higher one is most likely drawn over a lower one. */
  stacking: number;
  source?: string;
}

/** One window at one moment. Its nodes are depth first, and later roots are popups over the earlier ones. */
export interface WindowTree {
  windows: { key: string; title: string }[];
  window?: string;
  nodes: TreeNode[];
  /** What is missing, and why. */
  notes: string[];
}

/** The window with its popups, which may reach beyond it. */
export interface Picture {
  /** Base64. */
  png: string;
  /** In logical units. */
  width: number;
  height: number;
}

export type Freshness =
  | { live: true }
  /** `seenAt` is when the picture was last known to be true. */
  | { live: false; reason: string; seenAt?: number };

export interface Details {
  key: string;
  id?: string;
  /** JSON, checked to find this element and no other. */
  locator?: string;
  /** Why there is no locator, or what is weak about it. */
  caution?: string;
  properties: { name: string; type: string; value: string }[];
}

/** The element that the application finds at a point of the picture, if it finds one. */
export interface Hit extends Point {
  key?: string;
}

/** One bar of a flame chart. Times are milliseconds from the profile's start. */
export interface Bar extends StackLine {
  start: number;
  ms: number;
  depth: number;
  /** It is the application's own code. */
  own?: boolean;
}

export interface FlameChart {
  startedAt: number;
  ms: number;
  tracks: { name: string; bars: Bar[] }[];
  /** How many of the shortest bars are left out. The trace file has them. */
  omitted: number;
  traceFile: string;
}

/** What has changed since the last update. The next is sent only after the page answers `shown`. */
export interface Update {
  apps?: AppSummary[];
  calls?: CallSummary[];
  /** The page forgets what it showed of an application, and the rest of this update is about this one. */
  watching?: { app?: string };
  lines?: Line[];
  tree?: WindowTree;
  picture?: Picture | null;
  freshness?: Freshness;
  details?: Details;
  hit?: Hit;
  profile?: FlameChart;
}

/** What the page shows. Without an `app` or a `window`, it follows the agent. */
export interface Choice {
  app?: string;
  window?: string;
  element?: string;
  /** A place in the picture where elements overlap, so that only the application knows which is on top. */
  point?: Point;
  /** The tab is in the background, so the application need not be read. */
  hidden?: boolean;
}

export type Request = { type: "shown" } | ({ type: "choose" } & Choice);

export const CALLS_SHOWN = 300;
export const LINES_SHOWN = 500;
/** The close code for a page beyond the limit, which should not come back by itself. */
export const TOO_MANY_VIEWERS = 4000;
