// Reads a flow as people save it, and says where it is wrong.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type Fields, HubError, messageOf, systemCodeOf } from "@qt-mcp-hub/protocol";
import { z } from "zod";
import { runtimeIdsIn } from "../catalog/runtime-ids.ts";
import { expandHome } from "../launch/command.ts";
import { parseArguments } from "../server/arguments.ts";
import { didYouMean } from "../ui/locate/text.ts";
import { parseStep } from "../ui/steps/engine.ts";
import { EXPECTATIONS } from "./assertions.ts";
import {
  COMPARE_PICTURE,
  type Comparison,
  comparisonSchema,
  DEFAULT_SETTLE_MS,
  DEFAULT_STEP_TIMEOUT_MS,
  FLOW_FOLDER,
  FLOW_VERSION,
  type FlowFile,
  flowActions,
  flowSchema,
} from "./format.ts";
import { decode, FlowError, fieldName, parseSource, type Source } from "./source.ts";
import { expand, mapStrings, masker, type Path, reference } from "./variables.ts";

const MAX_FILE_BYTES = 32 * 1024 * 1024;

export interface FlowStep {
  action: string;
  /** With the variables' values. */
  args: Fields;
  comparison?: Comparison;
  /** As written, so without secrets. */
  summary: string;
  verify: boolean;
  /** What its reply's `ok` has to be. */
  ok: boolean;
  /** Its fields of `EXPECTATIONS`. */
  expected: Fields;
  maxBlockedMs?: number;
  line: number;
}

export interface Flow {
  file: string;
  folder: string;
  name: string;
  launch: FlowFile["launch"] & { cwd: string };
  allowExceptions: boolean;
  settleMs: number;
  knownWarnings?: readonly string[];
  timeoutMs: number;
  steps: FlowStep[];
  mask(text: string): string;
}

export type Lookup = (name: string) => string | undefined;

/** `parseArguments` converts and words the problem. Its place is that of the first issue that it names. */
function validate<T extends z.ZodObject>(source: Source, at: Path, schema: T, given: Fields): z.output<T> {
  try {
    return parseArguments("", schema, given);
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    const message = error.message.replace(/^: /, "").replace(/^Unknown argument/, "Unknown field");
    const paths = (schema.strict().safeParse(given).error?.issues ?? []).map((issue) =>
      issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path,
    );
    const names = (path: Path): boolean =>
      message.startsWith(`${fieldName(path)}:`) ||
      message.startsWith(`${fieldName(path)} is`) ||
      (message.startsWith("Unknown field") && message.includes(JSON.stringify(String(path.at(-1)))));
    const path = paths.find(names) ?? paths[0] ?? [];
    throw source.error([...at, ...path], message.replace(`${fieldName(path)}: `, ""));
  }
}

function checkVersion(source: Source): void {
  const { version } = source.value;
  if (typeof version !== "number" || version <= FLOW_VERSION) return;
  const problem = `The flow has version ${version}, and this release reads ${FLOW_VERSION}. Upgrade qt-mcp-hub.`;
  throw source.error(["version"], problem);
}

function expander(source: Source, folder: string, lookup: Lookup) {
  const declaration = z.looseObject({ variables: flowSchema.shape.variables });
  const declared = new Map(Object.entries(validate(source, [], declaration, source.value).variables ?? {}));
  const secrets = [...declared].flatMap(
    ([name, { secret, default: value }]) => (secret && (lookup(name) ?? value)) || [],
  );
  const change = (text: string, path: Path): string => {
    if (path[0] !== "launch" && path[0] !== "known_warnings" && (path[0] !== "steps" || path[2] === "note"))
      return text;
    return expand(text, (name) => {
      if (name === FLOW_FOLDER) return folder;
      const variable = declared.get(name);
      const value = variable && (lookup(name) ?? variable.default);
      if (value !== undefined) return value;
      const problem = variable
        ? `has no value. Set the environment variable ${name}, or pass --var ${name}=VALUE.`
        : `is not among the flow's variables.${didYouMean(name, [...declared.keys()])} For the text itself, write $${reference(name)}.`;
      throw source.error(path, `${reference(name)} ${problem}`);
    });
  };
  return { change, mask: masker(secrets) };
}

function readStep(source: Source, flow: FlowFile, index: number, written: Fields): FlowStep {
  const at = ["steps", index];
  const { action: name = "", note, verify = true, ok = true, max_blocked_ms, ...given } = flow.steps[index] ?? {};
  const actions = flowActions();
  const action = name.toLowerCase().replace(/^qt_/, "");
  const input = actions.get(action);
  if (!input) {
    const advice = didYouMean(name, [...actions.keys()]) || " `run --schema` lists them.";
    throw source.error([...at, "action"], `There is no action ${JSON.stringify(name)}.${advice}`);
  }
  const all = Object.entries(validate(source, at, input, given));
  const expected = Object.fromEntries(all.filter(([field]) => field in (EXPECTATIONS[action] ?? {})));
  const own = Object.fromEntries(all.filter(([field]) => !(field in expected)));
  const [id] = runtimeIdsIn(own);
  if (id) throw source.error([...at, ...id.path], `${id.id} is a runtime id, which no later run knows. Use a locator.`);
  const timeout = "timeout_ms" in input.shape && {
    timeout_ms: own.timeout_ms ?? flow.timeout_ms ?? DEFAULT_STEP_TIMEOUT_MS,
  };
  const args: Fields = { ...own, ...timeout };
  const comparison = action === COMPARE_PICTURE ? comparisonSchema.parse(args) : undefined;
  try {
    // A comparison's target and region are those of a capture.
    const { picture, threshold, max_different_pixels, timeout_ms, ...capture } = args;
    parseStep(comparison ? { ...capture, action: "capture" } : { ...args, action });
  } catch (error) {
    throw error instanceof HubError ? source.error(at, error.message) : error;
  }
  const { action: _action, note: _note, verify: _verify, ...shown } = written;
  const summary = `${action} ${note ?? JSON.stringify(shown)}`;
  const maxBlockedMs = max_blocked_ms ?? flow.max_blocked_ms;
  return { action, args, comparison, summary, verify, ok, expected, maxBlockedMs, line: source.lineOf(at) };
}

const fields = z.record(z.string(), z.unknown());

/** Throws a `FlowError`, whose message starts with the file, line and field. */
export async function parseFlow(file: string, folder: string, text: string, lookup: Lookup): Promise<Flow> {
  const source = await parseSource(file, text);
  checkVersion(source);
  const { change, mask } = expander(source, folder, lookup);
  try {
    const flow = validate(source, [], flowSchema, fields.parse(mapStrings(source.value, change)));
    const written = z.array(fields).catch([]).parse(source.value.steps);
    return {
      file,
      folder,
      name: flow.name ?? basename(file).replace(/(\.flow)?\.jsonc?$/i, ""),
      launch: { ...flow.launch, cwd: resolve(folder, expandHome(flow.launch.cwd ?? ".")) },
      allowExceptions: flow.allow_exceptions ?? false,
      settleMs: flow.settle_ms ?? DEFAULT_SETTLE_MS,
      knownWarnings: flow.known_warnings,
      timeoutMs: flow.timeout_ms ?? DEFAULT_STEP_TIMEOUT_MS,
      steps: flow.steps.map((_, index) => readStep(source, flow, index, written[index] ?? {})),
      mask,
    };
  } catch (error) {
    throw error instanceof FlowError ? new FlowError(mask(error.message)) : error;
  }
}

function bytesOf(file: string): Buffer {
  const stats = statSync(file);
  if (stats.size > MAX_FILE_BYTES) throw new Error(`It has more than ${MAX_FILE_BYTES} bytes`);
  return readFileSync(file);
}

export async function readFlow(file: string, lookup: Lookup): Promise<Flow> {
  let bytes: Buffer;
  try {
    bytes = bytesOf(file);
  } catch (error) {
    throw new FlowError(`${file}: ${systemCodeOf(error) === "ENOENT" ? "There is no such file" : messageOf(error)}.`);
  }
  return parseFlow(file, realpathSync(dirname(file)), await decode(file, bytes), lookup);
}
