// The long soak. Options: --calls N (100000), --restarts N (200), --log-calls N (5000), and names of runtimes.
import { parseArgs } from "node:util";
import { figure } from "../bench/measure.ts";
import { BUILDS } from "../lib/builds.ts";
import { type Sample, soakCalls, soakLogs, soakRestarts } from "./soak-run.ts";

const count = (fallback: number) => ({ type: "string", default: String(fallback) }) as const;
const { values, positionals } = parseArgs({
  options: { calls: count(100_000), restarts: count(200), "log-calls": count(5_000) },
  allowPositionals: true,
});

const COLUMNS: Record<keyof Sample, string> = {
  heapMegabytes: "Hub heap, MB",
  hubMegabytes: "Hub RSS, MB",
  hubDescriptors: "Hub descriptors",
  listeners: "Listeners",
  appMegabytes: "Application RSS, MB",
  appDescriptors: "Application descriptors",
};

/** Each cell has the value after one fifth of the run, three fifths, and all of it. */
async function row(name: string, amount: string, run: (amount: number) => Promise<Sample[]>): Promise<void> {
  if (Number(amount) === 0) return;
  const samples = (await run(Number(amount))).filter((_sample, index) => index % 2 === 0);
  const series = (column: string): string[] =>
    samples.map((sample) => figure(new Map(Object.entries(sample)).get(column)));
  console.log(
    `| ${name} | ${Object.keys(COLUMNS)
      .map((column) => series(column).join(", "))
      .join(" | ")} |`,
  );
}

console.log(`| Run | ${Object.values(COLUMNS).join(" | ")} |\n|---|${"---|".repeat(Object.keys(COLUMNS).length)}`);
for (const [name, launch] of Object.entries(BUILDS)) {
  if (!(positionals.length > 0 ? positionals : ["PyQt6", "QML", "C++ widgets"]).includes(name)) continue;
  const request = await launch();
  await row(`${name}, ${values.calls} calls`, values.calls, (calls) => soakCalls(request, calls));
  await row(`${name}, ${values.restarts} restarts`, values.restarts, (restarts) => soakRestarts(request, restarts));
}
for (const runtime of ["py", "qml"] as const) {
  await row(`Endless logging, .${runtime}, ${values["log-calls"]} clicks`, values["log-calls"], (calls) =>
    soakLogs(runtime, calls),
  );
}
