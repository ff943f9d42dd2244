import { expect, test } from "vitest";
import "../../src/ui/index.ts";
import { knownSteps, runStep } from "../../src/ui/steps/engine.ts";

// A read-only hub lists no tool that leads here, so no client can show that the engine refuses by itself.
test("under --read-only, no step that changes anything gets as far as the application", async () => {
  const changing = knownSteps().filter(({ effect }) => effect === "change");
  expect(changing.map(({ action }) => action)).toEqual(
    expect.arrayContaining(["click", "drag", "scroll_into_view", "set_property", "open_menu", "close_windows"]),
  );
  for (const step of changing) {
    await expect(runStep({ step, args: {} }, { hub: { readOnly: true } })).rejects.toMatchObject({
      code: "PERMISSION_DENIED",
    });
  }
});
