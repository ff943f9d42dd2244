// Nothing at run time shows who has a pointer to QML's root object, so this looks for the calls that hand one out.
import type { QmlSources, SourceProblem } from "@qt-mcp-hub/protocol";
import { CPP_FILE, lineMatching, placeIn, textOf } from "./files.ts";
import {
  callableInCpp,
  cppWithoutReadOnly,
  pythonWithoutReadOnly,
  TAKES_ITEM_IN_CPP,
  TAKES_ITEM_IN_PYTHON,
  UNPACKS_ITEM,
} from "./item-takers.ts";
import { cppWithoutLoadChecks, pythonWithoutLoadChecks } from "./load-checks.ts";
import { ROOT_CALLS, type RunningProgram } from "./program.ts";

/** Asking only whether the load worked keeps no pointer. */
const TAKES_ROOT =
  /\broot_?objects\(\)\s*(\[|\.\s*(at|value|first|last|front|back|const\w+|take\w+|pop)\()|(?<!\bnot\s+[\w.]*|\bif\s+[\w.]*|!\s*[\w.>-]*|\blen\([\w.]*)\broot_?objects?\(\)(?!\s*\.\s*(isEmpty|empty|size|count|length)\(|\s*[=!]=)/i;
/** A view is the parent of its root. */
const FINDS_ITEM = /\bfind_?child(ren)?\s*[<(]\s*(\w+\.)*(QObject|QQuickItem)\b/i;
const GIVES_WINDOW_IN_CPP = new RegExp(ROOT_CALLS.join("|"));
const GIVES_WINDOW_IN_PYTHON = /object_?created|top_?level_?windows|all_?windows|focus_?window/i;
const PYTHON_COMMENT = /^[ \t]*#.*/gm;
const NAMES_QML_OBJECTS = new RegExp(["QObject", "QQuick", ...ROOT_CALLS].join("|"));
const HEADER = /\.h\w*$/i;

interface Source {
  file: string;
  /** Without what plainly keeps no pointer. */
  code: string;
}

function cppSource(file: string): Source {
  const text = textOf(file);
  const code = NAMES_QML_OBJECTS.test(text) ? cppWithoutLoadChecks(text) : "";
  return { file, code: cppWithoutReadOnly(code) };
}

function pythonSource(file: string): Source {
  const code = pythonWithoutLoadChecks(textOf(file)).replace(PYTHON_COMMENT, "");
  return { file, code: pythonWithoutReadOnly(code) };
}

/** The first match in each. It may span lines, as a long signature does. */
function placesOf(pattern: RegExp, sources: readonly Source[]): { file: string; line: number }[] {
  return sources.flatMap(({ file, code }) => {
    const at = code.search(pattern);
    return at < 0 ? [] : [{ file, line: code.slice(0, at).split("\n").length }];
  });
}

export interface RootUse {
  refusals: SourceProblem[];
  /** Where there is a sign of a pointer, so that an engine's old root must not be deleted. */
  keptFor: string | undefined;
}

/**
 * A program that plainly takes the root is refused, since it would not work with the new one. So is any doubt about a
 * view, because Qt deletes a view's old root.
 * https://github.com/qt/qtdeclarative/blob/v6.7.2/src/quick/items/qquickview.cpp#L58-L59
 */
export function useOfRoot(
  program: RunningProgram,
  projectFiles: readonly string[],
  python: readonly string[],
  { roots, viewRoots: { length: views } }: QmlSources,
): RootUse {
  const callsRootObject = program.calls("rootObject");
  const all = program.binaries.length > 0 ? projectFiles.filter((file) => CPP_FILE.test(file)) : [];
  const cpp = all.filter((file) => /rootObject|findChild/.test(textOf(file)) && program.binaryOf(file, all));
  const takers = [...cpp, ...python].flatMap((file) => {
    const line = lineMatching(file, TAKES_ROOT) ?? (views > 0 ? lineMatching(file, FINDS_ITEM) : undefined);
    return line
      ? [{ file, line, message: "It takes QML's root object or an item, and would be left with the old one" }]
      : [];
  });
  const isUnexplained = views > 0 && callsRootObject && !cpp.some((file) => textOf(file).includes("rootObject"));
  const unseen = { message: "The program may hold on to QML's root object, and its C++ is not in the project" };
  const isBuiltIn = ({ file }: { file: string }): boolean => program.binaryOf(file, all) !== undefined;
  const [cppSources, pythonSources] = [all.map(cppSource), python.map(pythonSource)];
  const itemTakers = (sources: readonly Source[]): { file: string; line: number }[] => [
    ...placesOf(TAKES_ITEM_IN_CPP, sources).filter(isBuiltIn),
    ...placesOf(TAKES_ITEM_IN_PYTHON, pythonSources),
    ...placesOf(UNPACKS_ITEM, cppSources).filter(isBuiltIn),
    ...placesOf(UNPACKS_ITEM, pythonSources),
  ];
  const callable = ({ file, code }: Source): Source => ({ file, code: callableInCpp(code) });
  const losers = (views > 0 ? itemTakers(cppSources.map(callable)) : []).map((place) => ({
    ...place,
    message: "QML can pass an item to it, and a saved one would dangle, since Qt deletes a view's old items",
  }));
  const callsAny = ROOT_CALLS.some((name) => program.calls(name));
  const [sign] = [
    // A binary may not name the headers that went into it.
    ...placesOf(GIVES_WINDOW_IN_CPP, callsAny ? cppSources : []).filter((at) => HEADER.test(at.file) || isBuiltIn(at)),
    ...placesOf(GIVES_WINDOW_IN_PYTHON, pythonSources),
    ...itemTakers(cppSources),
  ];
  const unseenCall = ROOT_CALLS.find((name) => program.callsUnseen(name, all));
  const keptFor = sign ? placeIn(sign.file, sign.line) : unseenCall && `${unseenCall} in C++ outside the project`;
  return {
    refusals: isUnexplained ? [unseen] : [...takers, ...losers],
    keptFor: roots.length > views ? keptFor : undefined,
  };
}
