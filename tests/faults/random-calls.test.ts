import { expect, test } from "vitest";
import { randomRun, SUBJECTS } from "../../scripts/stress/random-run.ts";

test.each(Object.keys(SUBJECTS))("random calls of every tool hurt nothing on %s", async (name) => {
  const { outcomes, toolsCalled, problems } = await randomRun(await SUBJECTS[name](), 160, name.length);
  expect(problems).toEqual([]);
  expect(toolsCalled).toBeGreaterThan(110);
  expect(outcomes.ok).toBeGreaterThan(10);
});
