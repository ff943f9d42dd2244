// What the hub and the inspector page say to each other. The page shares this file, so it imports nothing.

export interface Box {
  x: number;
  y: number;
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
}

export interface Line {
  pane: "log" | "output";
  time: number;
  /** A log level, `exception`, or a stream's name. */
  kind: string;
  text: string;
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
  source?: string;
}

/** One window at one moment. Its nodes are depth first, and later roots are popups over the earlier ones. */
export interface Scene {
  windows: { key: string; title: string }[];
  window?: string;
  nodes: TreeNode[];
  /** What is missing, and why. */
  notes: string[];
}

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

/** What has changed since the last update. The next is sent only after the page answers `shown`. */
export interface Update {
  apps?: AppSummary[];
  calls?: CallSummary[];
  /** The page forgets what it showed of an application, and the rest of this update is about this one. */
  watching?: { app?: string };
  lines?: Line[];
  scene?: Scene;
  picture?: Picture | null;
  freshness?: Freshness;
  details?: Details;
}

/** What the page shows. Without an `app` or a `window`, it follows the agent. */
export interface Choice {
  app?: string;
  window?: string;
  element?: string;
  /** The tab is in the background, so the application need not be read. */
  hidden?: boolean;
}

export type Request = { type: "shown" } | ({ type: "choose" } & Choice);

export const CALLS_SHOWN = 300;
export const LINES_SHOWN = 500;
/** The close code for a page beyond the limit, which should not come back by itself. */
export const TOO_MANY_VIEWERS = 4000;
