// The long form of the random run. Options: --calls N (10000), --seed N (1), and names of runtimes (all).
import { parseArgs } from "node:util";
import { randomRun, SUBJECTS } from "./random-run.ts";

const { values, positionals } = parseArgs({
  options: { calls: { type: "string", default: "10000" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
for (const name of positionals.length > 0 ? positionals : Object.keys(SUBJECTS)) {
  const launch = SUBJECTS[name];
  if (!launch) throw new Error(`There is no runtime ${name}. Known: ${Object.keys(SUBJECTS).join(", ")}.`);
  const start = Date.now();
  const { outcomes, toolsCalled, problems } = await randomRun(
    await launch(),
    Number(values.calls),
    Number(values.seed),
  );
  const seconds = Math.round((Date.now() - start) / 1000);
  console.log(
    `${name}: ${values.calls} calls of ${toolsCalled} tools in ${seconds} s, ${problems.length} problems`,
    JSON.stringify(outcomes),
  );
  for (const problem of problems) console.log(problem);
  if (problems.length > 0) process.exitCode = 1;
}
