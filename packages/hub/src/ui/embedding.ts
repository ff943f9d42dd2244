import type { Operation, QueryResult, UiDriver, UiElement, UiWindow } from "@qt-mcp-hub/protocol";
import { shifted } from "./geometry.ts";

interface Pair {
  scene: UiWindow;
  /** The QQuickWidget that shows the scene. */
  host: UiElement;
  /** The host's key, then those of its ancestors. */
  lineage: string[];
}

/** Which widget of one driver shows which Qt Quick scene of another, at one moment. */
export class Embeddings {
  private constructor(
    readonly pairs: readonly Pair[],
    private readonly windows: readonly UiWindow[],
  ) {}

  /** Qt keeps a scene's window at its widget's size and place on the screen, which is all that ties the two. */
  static async of(drivers: readonly UiDriver[], operation: Operation): Promise<Embeddings> {
    const lists = await Promise.all(drivers.map((driver) => driver.windows(true, operation)));
    const windows = lists.flat();
    const scenes = windows.filter((window) => window.embedded);
    const offers: (Omit<Pair, "lineage"> & { driver: UiDriver; misfit: number })[] = [];
    for (const [index, driver] of drivers.entries()) {
      if (scenes.length === 0 || lists[index]?.some((window) => window.embedded)) continue;
      for (const host of (await driver.query({ className: "QQuickWidget" }, operation)).elements) {
        const corner = windows.find((window) => window.key === host.windowKey)?.position;
        if (!host.rect || !corner) continue;
        const { x, y, width, height } = shifted(host.rect, corner);
        for (const scene of scenes) {
          const size = Math.abs(width - (scene.rect?.width ?? 0)) + Math.abs(height - (scene.rect?.height ?? 0));
          const place = Math.abs(x - scene.position.x) + Math.abs(y - scene.position.y);
          offers.push({ scene, host, driver, misfit: size * 10 + place + Number(scene.visible !== host.visible) });
        }
      }
    }
    const pairs: Pair[] = [];
    for (const { scene, host, driver } of offers.sort((a, b) => a.misfit - b.misfit)) {
      if (pairs.some((pair) => pair.scene === scene || pair.host === host)) continue;
      const lineage = [host, ...(await driver.ancestors(host.key, operation))].map(({ key }) => key);
      pairs.push({ scene, host, lineage });
    }
    return new Embeddings(pairs, windows);
  }

  isOrdinary(windowKey: string | undefined): boolean {
    return this.windows.some(({ key, embedded }) => key === windowKey && !embedded);
  }

  hostOf(sceneKey: string | undefined): UiElement | undefined {
    return this.pairs.find(({ scene }) => scene.key === sceneKey)?.host;
  }

  /** An item as part of its widget's window. Any other element stays as it is. */
  place(element: UiElement): UiElement {
    const host = this.hostOf(element.windowKey);
    if (!host) return element;
    return {
      ...element,
      parentKey: element.parentKey === element.windowKey ? host.key : element.parentKey,
      windowKey: host.windowKey,
      rect: element.rect && host.rect && shifted(element.rect, host.rect),
      visible: element.visible && host.visible,
      enabled: element.enabled && host.enabled,
    };
  }

  /** Without the scenes' own windows, and with their items placed or else left out. */
  placed({ elements, incomplete }: QueryResult, keepItems: boolean): QueryResult {
    const kept = elements.filter(({ key, windowKey }) => !this.hostOf(keepItems ? key : windowKey));
    return { elements: kept.map((element) => this.place(element)), incomplete };
  }
}
