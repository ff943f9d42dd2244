// What a bridge offers for applying edited sources. The hub finds the edits, and decides whether they are safe.
import { Slot } from "./application.ts";
import type { Operation } from "./operation.ts";

export interface SourceProblem {
  /** A path or a URL. */
  file?: string;
  line?: number;
  message: string;
}

export interface PythonReload {
  functions: { function: string; file: string; line: number }[];
  /** With any of these two, nothing was applied. */
  errors: SourceProblem[];
  refusals: SourceProblem[];
}

/** A QML or JavaScript file that is built into the program. */
export interface Resource {
  /** Without `qrc:`. */
  path: string;
  sha256: string;
  /** Its first lines. */
  head?: string;
}

export interface QmlSources {
  /** The URLs that a QQmlApplicationEngine, QQuickView or QQuickWidget has loaded. */
  roots: string[];
  /** Those of the roots that are in a view. */
  viewRoots: { url: string; properties: string[] }[];
  /** How many windows the program made in another way. */
  otherWindows: number;
  importPaths: string[];
  resources: Resource[];
}

/** An .rcc file that has edited resources in folders named `+<selector>` and `+<selector>-<index>`. */
export interface Replacement {
  resources: string;
  selector: string;
  /** The URL of the QML file of each index. */
  replaced: readonly string[];
}

export interface Reloader {
  /** When the bridge started, in milliseconds since the epoch. */
  readonly startedAt: number;
  readonly python?: {
    /** The files of the application's own modules. */
    sources(operation: Operation): Promise<string[]>;
    /** `startedAt` is when the process did. */
    reload(startedAt: number, operation: Operation): Promise<PythonReload>;
    undo(operation: Operation): Promise<void>;
  };
  readonly qml: {
    sources(operation: Operation): Promise<QmlSources>;
    /** Compiles the files apart from the application. */
    check(
      urls: readonly string[],
      replacement: Replacement | undefined,
      operation: Operation,
    ): Promise<SourceProblem[]>;
    /**
     * If a root fails, every engine keeps its old roots. Only a view cannot, and is `emptied`. With `keepOld`, an engine's
     * old root is hidden and switched off instead of deleted.
     */
    reload(
      replacement: Replacement | undefined,
      keepOld: boolean,
      operation: Operation,
    ): Promise<{ failed: string[]; emptied: boolean }>;
  };
}

export const reloaders = new Slot<Reloader>(
  "bridge on this machine",
  "Start a Qt program with hub_launch, or join one by its pid with hub_attach.",
);
