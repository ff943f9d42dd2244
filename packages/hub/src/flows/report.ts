// How a replay reads: in a terminal, and as JUnit XML.
import { withoutRuntimeIds } from "../catalog/runtime-ids.ts";
import { shorten } from "../ui/locate/text.ts";
import type { Flow } from "./read.ts";
import type { Failure } from "./replay.ts";

const SUMMARY_CHARACTERS = 160;

export interface Result {
  flow: Flow;
  seconds: number;
  failure?: Failure;
  /** What was printed for it. */
  progress: string;
}

/** An application's text must not steer the terminal, and XML cannot hold these characters at all. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

export function stepLine({ steps }: Flow, number: number, verdict: string, tail = ""): string {
  const count = `${number}/${steps.length}`.padStart(String(steps.length).length * 2 + 1);
  const what = shorten(steps[number - 1]?.summary ?? "launch", SUMMARY_CHARACTERS);
  return `  ${verdict.padEnd(4)} ${count}  ${what}${tail}`;
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${title}:`, ...lines.flatMap((line) => line.split("\n")).map((line) => `  ${line}`)] : [];
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function describeFailure(
  flow: Flow,
  { step, code, message, details, screenshots, outline, logs }: Failure,
): string {
  const failed = flow.steps[step - 1];
  const seen = Object.entries(details).filter(([name, value]) => value !== undefined && name !== "id");
  const lines = [
    failed ? `${flow.file}:${failed.line}: step ${step} failed: ${failed.summary}` : `${flow.file}: the launch failed`,
    `${code}: ${message}`,
    ...seen.flatMap(([name, value]) =>
      Array.isArray(value) || textOf(value).includes("\n")
        ? section(name, [value].flat().map(textOf))
        : [`${name}: ${textOf(value)}`],
    ),
    ...screenshots.map((path) => `screenshot: ${path}`),
    ...section("on screen", outline ? [outline] : []),
    ...section("logs", logs),
  ];
  return withoutRuntimeIds(flow.mask(lines.join("\n")));
}

function escaped(text: string): string {
  return printable(text).replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function testCase({ flow, seconds, failure, progress }: Result): string {
  const attachments = (failure?.screenshots ?? []).map((path) => `[[ATTACHMENT|${path}]]\n`).join("");
  return [
    `    <testcase name="${escaped(flow.name)}" classname="flows" file="${escaped(flow.file)}" time="${seconds.toFixed(3)}">`,
    failure &&
      `      <failure type="${failure.code}" message="${escaped(withoutRuntimeIds(flow.mask(failure.message)))}">${escaped(describeFailure(flow, failure))}</failure>`,
    `      <system-out>${escaped(progress + attachments)}</system-out>`,
    "    </testcase>",
  ]
    .filter(Boolean)
    .join("\n");
}

function caseNotRun({ name }: Flow): string {
  return `    <testcase name="${escaped(name)}" classname="flows"><error message="The run ended before this flow did."/></testcase>`;
}

/** One test case for each flow. Those without a result yet are errors, so that a report is true at any moment. */
export function junit(flows: readonly Flow[], results: readonly Result[]): string {
  const finished = new Map(results.map((result) => [result.flow, testCase(result)]));
  const failures = results.filter(({ failure }) => failure).length;
  const seconds = results.reduce((sum, result) => sum + result.seconds, 0);
  const totals = `tests="${flows.length}" failures="${failures}" errors="${flows.length - results.length}" time="${seconds.toFixed(3)}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="qt-mcp-hub" ${totals}>`,
    ...flows.map((flow) => finished.get(flow) ?? caseNotRun(flow)),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}
