// Usage: forms.ts [FORMS [SEED [RUNTIME...]]]. Holds the replies on generated forms against the input that arrived.
import { RUNTIMES, type Runtime } from "../lib/forms.ts";
import { tryForms } from "./forms-run.ts";

const [count = "500", seed = "1", ...chosen] = process.argv.slice(2);
for (const runtime of Object.keys(RUNTIMES) as Runtime[]) {
  if (chosen.length > 0 && !chosen.includes(runtime)) continue;
  const { outcomes, problems } = await tryForms(runtime, Number(count), Number(seed));
  console.log(`${runtime}: ${JSON.stringify(outcomes)}, ${problems.length} problems`);
  for (const problem of problems) console.log(`  ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}
