// Where a GUI thread that does not answer is.
import { type Adapter, type Call, type Fields, HubError, statusOf, TIMED_OUT, within } from "@qt-mcp-hub/protocol";
import type { Run } from "./run.ts";

/** A debugger can take many seconds to load a large program. A caller who was in a hurry does not wait for that. */
const DIAGNOSIS_MS = { perWaitedMs: 3, least: 2_000, most: 15_000 };
const REPLY_MS = 500;

/** Resolves only if the thread answers, from when on a stack would show something else than what held it up. */
function answersAgain(app: Run, signal: AbortSignal, timeoutMs: number): Promise<"answered"> {
  return new Promise((resolve) => {
    app.ui?.windows(false, { signal, timeoutMs }).then(
      () => resolve("answered"),
      () => undefined,
    );
  });
}

/** `askedMs` is the call's own `timeout_ms`. */
export async function explainFreeze(
  error: HubError,
  app: Run,
  adapters: readonly Adapter[],
  call: Call & { deadline: number },
  askedMs: number = call.timeoutMs,
): Promise<HubError> {
  if (app.pid !== undefined && statusOf(app.pid, "State") === "T") {
    const message = `${app.id} does not answer: SIGSTOP or job control has stopped it. Run kill -CONT ${app.pid}.`;
    return new HubError(error.code, message, error.details);
  }
  const found: Fields[] = [];
  // In turn: a debugger that takes the native stack also stops the thread that would tell the Python stack.
  const askAdapters = async (signal: AbortSignal): Promise<void> => {
    for (const adapter of adapters) {
      signal.throwIfAborted();
      const fields = await adapter.explainFreeze?.(app, signal).catch((problem: unknown) => {
        if (!signal.aborted) call.hub.logger.warn({ err: problem }, "could not explain a freeze");
      });
      if (fields && !signal.aborted) found.push(fields);
    }
  };
  const wanted = Math.max(askedMs * DIAGNOSIS_MS.perWaitedMs, DIAGNOSIS_MS.least);
  const limitMs = Math.min(wanted, DIAGNOSIS_MS.most, call.deadline - Date.now() - REPLY_MS);
  const outcome = await within(limitMs, call.signal, (signal) =>
    Promise.race([askAdapters(signal), answersAgain(app, signal, limitMs)]),
  );
  const notes = [
    outcome === "answered" && "It has answered since, so look at what happened before you retry.",
    outcome === TIMED_OUT && `Not every stack could be taken within ${limitMs} ms: a larger timeout_ms allows more.`,
  ];
  const message = [error.message, ...notes].filter(Boolean).join(" ");
  return new HubError(error.code, message, Object.assign({}, error.details, ...found));
}
