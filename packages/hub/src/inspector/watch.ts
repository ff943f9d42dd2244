import { isDeepStrictEqual } from "node:util";
import {
  type Application,
  abortable,
  DEFAULT_PATIENCE_MS,
  encodePng,
  fitImage,
  HubError,
  MAX_PICTURE_SIDE,
  messageOf,
  NO_LONGER_NEEDED,
  type RgbaImage,
  UnresponsiveError,
} from "@qt-mcp-hub/protocol";
import { describeEnd } from "../apps/story.ts";
import { lookAt } from "../ui/locate/resolve.ts";
import type { Look } from "../ui/locate/scope.ts";
import { readDetails } from "./details.ts";
import type { Choice, Details, Freshness, Picture, Scene, Update } from "./messages.ts";
import { readSight } from "./scene.ts";
import type { Timeline } from "./timeline.ts";

const SHORTEST_REST_MS = 200;
const LONGEST_REST_MS = 5_000;
/** Resting this many times as long as a reading took leaves the GUI thread to the application and the agent. */
const REST_FACTOR = 4;
/** How long a reading gives way to the agent's calls. */
const GIVE_WAY_MS = 500;
/** When a reading takes this long, the picture is called old. */
const OVERDUE_MS = 2_500;
const SILENT = "The application is busy or not answering";

interface Seen {
  scene: Scene;
  picture: Picture | null;
  at: number;
}

/** A stopped application cannot be asked, so a page that comes back to one gets what was last seen of it. */
const lastSeen = new WeakMap<Application, Seen>();

export interface Screen {
  /** Whether the page is in view and has shown all that it was sent. */
  readonly ready: boolean;
  readonly choice: Choice;
  /** Replaces what is still unsent. */
  post(update: Update): void;
}

function obstacleOf(app: Application): string | undefined {
  if (app.exit) return `The application ${describeEnd(app.exit)}`;
  if (app.pause) return "The application is stopped in the debugger";
  return app.ui ? undefined : "The application has no UI connection";
}

async function pictureOf(image: RgbaImage): Promise<Picture> {
  const png = await encodePng(fitImage(image, MAX_PICTURE_SIDE));
  return { png: png.toString("base64"), width: image.width / image.scale, height: image.height / image.scale };
}

/** Keeps one page's view of one run up to date, with one reading at a time. */
export class Watch {
  #seen: Seen | undefined;
  #image: RgbaImage | undefined;
  #details: Details | undefined;
  #freshness: Freshness | undefined;
  #window: string | undefined;
  #reading: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;
  #due = 0;
  #spoilt = false;
  #stopped = false;

  constructor(
    readonly app: Application,
    private readonly screen: Screen,
    private readonly timeline: Timeline,
  ) {
    this.#seen = obstacleOf(app) === undefined ? undefined : lastSeen.get(app);
    if (this.#seen) screen.post({ scene: this.#seen.scene, picture: this.#seen.picture });
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
    this.#reading?.abort(NO_LONGER_NEEDED);
  }

  /** Starts whatever is due. Call it when the page, its choice or the application's state has changed. */
  advance(): void {
    clearTimeout(this.#timer);
    if (this.#stopped) return;
    const obstacle = obstacleOf(this.app);
    if (obstacle !== undefined) {
      this.#reading?.abort(NO_LONGER_NEEDED);
      this.#tellOld(obstacle);
      return;
    }
    if (this.#reading || !this.screen.ready) return;
    const { window, element } = this.screen.choice;
    const wait = window === this.#window ? this.#due - performance.now() : 0;
    const wantsDetails = element !== undefined && element !== this.#details?.key && this.#freshness?.live;
    if (wait > 0 && !wantsDetails) this.#timer = setTimeout(() => this.advance(), wait);
    else void this.#read(wait <= 0);
  }

  async #read(everything: boolean): Promise<void> {
    this.#reading = new AbortController();
    const { signal } = this.#reading;
    let began = performance.now();
    let overdue: NodeJS.Timeout | undefined;
    try {
      await this.timeline.idle(everything ? GIVE_WAY_MS : 0, signal);
      began = performance.now();
      overdue = setTimeout(() => this.#tellOld(SILENT), OVERDUE_MS);
      const look = lookAt(this.app, { signal, timeoutMs: DEFAULT_PATIENCE_MS });
      if (everything) await abortable(this.#readWindow(look), signal);
      await abortable(this.#readElement(look), signal);
    } catch (error) {
      // A window that closes during a reading spoils only that one.
      const isPassing = error instanceof HubError && error.code === "WIDGET_NOT_FOUND" && !this.#spoilt;
      this.#spoilt = true;
      const reason = error instanceof UnresponsiveError ? SILENT : messageOf(error).replace(/\.$/, "");
      if (!signal.aborted && !isPassing) this.#tellOld(reason);
    }
    clearTimeout(overdue);
    const rest = Math.max((performance.now() - began) * REST_FACTOR, SHORTEST_REST_MS);
    if (everything) this.#due = performance.now() + Math.min(rest, LONGEST_REST_MS);
    this.#reading = undefined;
    this.advance();
  }

  async #readWindow(look: Look): Promise<void> {
    this.#window = this.screen.choice.window;
    const { scene, image } = await readSight(look, this.#window);
    const unchanged = this.#seen && image && this.#image?.width === image.width && this.#image.data.equals(image.data);
    const picture = unchanged ? (this.#seen?.picture ?? null) : image ? await pictureOf(image) : null;
    await look.target.flush(look);
    look.signal.throwIfAborted();
    if (!isDeepStrictEqual(scene, this.#seen?.scene)) this.screen.post({ scene });
    if (picture !== this.#seen?.picture) this.screen.post({ picture });
    this.#spoilt = false;
    this.#image = image;
    this.#seen = { scene, picture, at: Date.now() };
    lastSeen.set(this.app, this.#seen);
    this.#tell({ live: true });
  }

  async #readElement(look: Look): Promise<void> {
    const { element } = this.screen.choice;
    const details = element === undefined ? undefined : await readDetails(look, element);
    look.signal.throwIfAborted();
    if (details && !isDeepStrictEqual(details, this.#details)) this.screen.post({ details });
    this.#details = details;
  }

  #tellOld(reason: string): void {
    this.#tell({ live: false, reason, seenAt: this.#seen?.at });
  }

  #tell(freshness: Freshness): void {
    if (this.#stopped || isDeepStrictEqual(freshness, this.#freshness)) return;
    this.#freshness = freshness;
    this.screen.post({ freshness });
  }
}
